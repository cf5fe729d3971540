// jemalloc reads its settings from this symbol, and then from the MALLOC_CONF variable. Memory that a batch
// frees is kept for the next, but not for the usual ten seconds, or a bulk load's leavings add to the peak.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* const malloc_conf = "dirty_decay_ms:1000";

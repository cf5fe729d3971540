#pragma once

namespace freshet::io {

/// For a thread that is about to end the process while others may be writing. Takes back what is not final
/// in each open `Output`, as its destructor would. Whoever goes on to change one of those files, or to open
/// another, waits for ever.
void abandon_open_outputs();

}  // namespace freshet::io

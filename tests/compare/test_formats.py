def test_every_format_gives_all_its_edges(compare):
    status, results = compare("reading")
    assert status == 0
    assert all(check["right"] for check in results["checks"])
    inputs = {row["input"] for row in results["tables"]["reading"]}
    assert inputs >= {"integer text", "gzip", "quoted CSV", "JSON Lines", "Matrix Market", "Ligra"}
    assert {row["output"] for row in results["tables"]["writing"]} >= {"tsv", "csv", "jsonl"}

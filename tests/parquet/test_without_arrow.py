def test_a_build_without_arrow_says_how_to_get_one(program_without_arrow):
    program = program_without_arrow
    program.write({"src": [1], "dst": [2]})
    assert "environment.yml" in program.refusal("wcc in.parquet")

    (program.folder / "in.txt").write_text("1 2\n")
    outcome = program.call("wcc in.txt --out out.parquet")
    assert outcome.returncode == 2
    assert b"environment.yml" in outcome.stderr
    assert b"in.txt" not in outcome.stderr
    assert not (program.folder / "out.parquet").exists()

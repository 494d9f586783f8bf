import Testing

/// The flags for data files, and the hints that name them.
struct DataOptionTests {
  @Test(arguments: [
    (#"'lat;lng;v\n1;2;1.234\n'"#, "--decimal", "--decimal ."),
    (#"'1,1.5,2.5\n'"#, "--header-line", "--header-line 0 --lat 2 --lng 3"),
    (#"'a_lat,a_lng,b_lat,b_lng\n1,2,3,4\n'"#, "--lat and --lng", "--lat a_lat --lng a_lng"),
    (#"'{"a_lat":1,"a_lng":2,"b_lat":3,"b_lng":4}'"#, "--lat and --lng", "--lat a_lat --lng a_lng"),
    (#"'a,b\nPOINT(1 2),POINT(3 4)\n'"#, "--field", "--field b"),
    (#"'{"a":[{"lat":1,"lng":2}],"b":[{"lat":1,"lng":2}]}'"#, "--records", "--records b"),
    (#"'n,lat,lng\n\xd7\xe0\xe9,1,2\n'"#, "--encoding", "--encoding windows-1251"),
    (#"'n,lat,lng\na,1,2\nb\n'"#, "--skip-invalid", "--skip-invalid"),
  ])
  func `an error names the flag that settles it`(data: String, flag: String, remedy: String) async throws {
    let line = "printf \(data) | geoquery find --near 0,0 --count -"
    let refused = try await run(line)
    #expect(refused.status == 2)
    #expect(refused.errors.contains("(\(flag)"))
    #expect(try await run("\(line) \(remedy)").status == 0)
  }

  @Test(arguments: [
    ("--delimiter ';'", #"{"a":1}"#), ("--decimal ,", #"{"a":1}"#), ("--header-line 1", #"{"a":1}"#),
    ("--text a", #"{"a":1}"#), ("--lat y --lng x", #"{"a":1}"#), ("--records a", #"{"a":1}"#),
    ("--records a", #"a,b\n1,2"#), ("--encoding latin1", #"\x05\x00\x00\x00\x00"#),
  ])
  func `a flag that would have no effect is refused`(flags: String, data: String) async throws {
    let outcome = try await run("printf '\(data)' | geoquery find --count \(flags) -")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains(String(flags.prefix { $0 != " " })))
  }
}

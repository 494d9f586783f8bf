import Testing

@Suite(.timeLimit(.minutes(30)))
struct QueryFormTests {
  @Test(arguments: [
    "'a >= 4'", "'a >= %d' --arg 4", "--arg=4 '%@ <= a'", "'a >= $MIN' --var MIN=4", "- <<< 'a >= 4'",
    "-- 'a >= 4'",
    #"--parse '{"a": {"$gte": 4}}'"#, #"--filter '{"a": {"$gte": 4}}'"#,
    #"--filter - <<< '{"a": {"$gte": 4}}'"#,
    #"--filter @<(printf '\xEF\xBB\xBF{"a": {"$gte": 4}}\r\n')"#,
    #"--query '{"kinvey": {"format": "a >= 4"}}'"#,
    "--query 'kinvey: {format: a >= 4}'", #"--query <(echo 'parse: {where: {a: {$gte: 4}}}')"#,
    "--url '/parse/classes/P?where=%7B%22a%22%3A%7B%22%24gte%22%3A4%7D%7D'",
    #"--url 'query={"a":{"$gte":4}}'"#,
    "'b >= 4' --rename b=a",
  ])
  func `every form of a query reads the same`(form: String) async throws {
    let expected = #"{"mongo":{"filter":{"a":{"$gte":4}}}}"# + "\n"
    #expect(try await run("geoquery translate \(form)") == Shell.Outcome(output: expected))
  }

  @Test(arguments: [
    ("'-5 < a'", #""filter":{"a":{"$gt":-5}}"#),
    (
      "'a = %@ AND b = %@ AND c = %@' --arg -1 --point -2.5,3 --arg 4",
      #""filter":{"a":-1,"b":[3.0,-2.5],"c":4}"#
    ),
    ("'a = %@' --circle -1,2,6371km", #""filter":{"a":{"$geoWithin":{"$centerSphere":[[2.0,-1.0],1.0]}}}"#),
    (
      "'a = %@' --circle '-1, 2, 6371000'",
      #""filter":{"a":{"$geoWithin":{"$centerSphere":[[2.0,-1.0],1.0]}}}"#
    ),
    (
      "'a = %@' --polygon '0,0 1, 0 -1,2'",
      #""filter":{"a":{"$geoWithin":{"$polygon":[[0.0,0.0],[0.0,1.0],[2.0,-1.0]]}}}"#
    ),
    ("--near -1,2,6371km --field a", #""filter":{"a":{"$nearSphere":[2.0,-1.0],"$maxDistance":1.0}}"#),
    ("--near 1,2", #""filter":{"_geoloc":{"$nearSphere":[2.0,1.0]}}"#),
    (
      "--sort -a,b --skip 1 --limit 2 --fields a,b",
      #""sort":{"a":-1,"b":1},"skip":1,"limit":2,"projection":{"a":1,"b":1}"#
    ),
    ("--query 'mongo: {limit: 9, skip: 3}' --limit 2", #""skip":3,"limit":2"#),
    ("--sort -h", #""sort":{"h":-1}"#), ("--url 'where={}' --sort createdAt", #""sort":{"_created_at":1}"#),
    (
      #"--rules server --url 'where={"a":{"$nearSphere":{"__type":"GeoPoint","latitude":1,"longitude":2}}}'"#,
      #""$nearSphere":[2.0,1.0]}"#
    ),
    ("--parse {} --sort -createdAt", #""sort":{"_created_at":-1}"#),
    ("'a = 1' --rename a=b --policy '{fields: [b], maxLimit: 5}'", #""limit":5"#),
  ])
  func `arguments and modifiers land where they should`(line: String, part: String) async throws {
    let outcome = try await run("geoquery translate \(line)")
    #expect(outcome.output.contains(part))
    #expect(outcome.status == 0)
  }

  @Test(arguments: [
    ("'stars >= AND a = 1'", "syntax", "\n  stars >= AND a = 1\n           ^^^"),
    (#"'{"a": 1}'"#, "syntax", "write --filter"),
    ("--filter '{a: }'", "syntax", "--filter: expected a value"),
    ("'a = %@' --arg Boston", "syntax", #"'"Boston"'"#),
    ("'a = %@'", "argument", ""),
    ("'a = %@' --polygon @$COUNTRIES", "argument", "177 features"),
    ("'a = %@' --circle 139.7,35.7,1km", "invalid-geometry", "latitude comes first here: write 35.7,139.7"),
    ("'a = %@' --circle 1,2,-3", "invalid-geometry", "zero or more"),
    ("'a = %@' --polygon '0,0 1,1'", "invalid-geometry", "three points"),
    ("--query absent.yaml", "invalid-data", "absent.yaml: cannot be opened: No such file or directory"),
    (#"--filter '{"$where": "1"}'"#, "unsupported", "$where"),
    ("'_geoloc = %@' --circle 1,2,3 --to parse", "unsupported", "--rename _geoloc=location"),
    ("'a = 1' --sort b --policy '{fields: [a]}'", "forbidden", "'b'"),
    ("--near 1,2,9km --policy '{maxDistance: 50}'", "forbidden", "maxDistance"),
    ("--filter - < /dev/zero", "limit", "16 MiB"),
    ("--near 1,2 --sort a --strict", "order-replaces-distance", ""),
  ])
  func `a bad query prints its code and cause, and nothing else`(line: String, code: String, cause: String)
    async throws
  {
    let outcome = try await run("geoquery translate \(line)")
    #expect(outcome.errors.hasPrefix("error[\(code)]: "))
    #expect(cause.isEmpty || outcome.errors.contains(cause))
    #expect(outcome.output.isEmpty)
    #expect(outcome.status == 2)
  }

  @Test func `a warning goes to standard error, beside the result`() async throws {
    let outcome = try await run("geoquery translate --near 1,2 --sort a")
    #expect(outcome.errors.hasPrefix("warning[order-replaces-distance]: "))
    #expect(outcome.output.hasPrefix(#"{"mongo":"#))
    #expect(outcome.status == 0)
  }

  @Test(arguments: [
    ("parse", "json", "--query"), ("kinvey", "json", "--query"), ("parse", "url", "--url"),
    ("kinvey", "url", "--url"),
  ])
  func `a translation can be piped back in`(dialect: String, form: String, flag: String) async throws {
    let query = "'population > 9000000' --sort -population --limit 3"
    let direct = try await run("geoquery find \(query) $CITIES")
    #expect(direct.lines.count == 3)
    let piped = "geoquery translate \(query) --to \(dialect) --as \(form) | geoquery find \(flag) - $CITIES"
    #expect(try await run(piped) == direct)
  }
}

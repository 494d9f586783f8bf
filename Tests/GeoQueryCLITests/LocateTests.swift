import TestSupport
import Testing

@Suite(.timeLimit(.minutes(30)))
struct LocateTests {
  @Test(arguments: [#"[{"name":"A","lat":1.5,"lng":2.5}]"#, #"name,wkt\nA,POINT (2.5 1.5)"#])
  func `places may have their location in two keys or as WKT`(data: String) async throws {
    let outcome = try await run(#"printf '\#(data)\n' >$TMPDIR/p; geoquery locate a --places $TMPDIR/p"#)
    #expect(outcome.lines == [#"{"name":"A","latitude":1.5,"longitude":2.5}"#])
  }

  @Test func `a position gives the nearest place and its distance`() async throws {
    let boston =
      #"{"name":"Boston","latitude":42.35843,"longitude":-71.05977,"distance":175.6,"country":"US","#
    let outcome = try await run("geoquery locate 42.36,-71.06 --places $CITIES")
    #expect(outcome.output.hasPrefix(boston))
    #expect(outcome.lines.count == 1)
  }

  @Test(arguments: ["'sao paulo'", "SÃO PAULO"])
  func `a name gives its position`(name: String) async throws {
    let outcome = try await run("geoquery locate \(name) --places $CITIES")
    #expect(outcome.output.hasPrefix(#"{"name":"São Paulo","latitude":-23.5475,"longitude":-46.63611,"#))
  }

  @Test(arguments: [
    ("-33.87,151.2 --places $CITIES", ["Sydney"]), ("5.15e1,-1.2e-1 --places $CITIES", ["London"]),
    ("42.36, -71.06 --limit 2 --places $CITIES", ["Boston", "South Boston"]),
    ("-29.5,28.2 --places $COUNTRIES", ["Lesotho"]), ("japan --places $COUNTRIES", ["Japan"]),
    ("valencia --limit 1 --places $CITIES", ["Valencia"]),
    ("singapore --places $COUNTRIES --places $CITIES", ["Singapore"]),
  ])
  func `places may be points or areas`(line: String, names: [String]) async throws {
    #expect(try await run("geoquery locate \(line)").names == names)
  }

  @Test(arguments: [
    "mongoexport-canonical.jsonl", "mongoexport.csv", "parse-rest.json", "kinvey.json", "places.geojsons",
    "excel-1252.csv --encoding windows-1252", "geonames.txt",
  ])
  func `any data file will do as places`(file: String) async throws {
    let outcome = try await run(#"geoquery locate 'PENA "ALTA", NORTH' --places Specs/data/inputs/\#(file)"#)
    #expect(outcome.output.hasPrefix(#"{"name":"Peña \"Alta\", North","latitude":42."#))
    #expect(outcome.errors.hasSuffix("left out 1 document without a name or a valid location\n"))
  }

  @Test(arguments: [
    ("Bostno", "no place is called 'Bostno'; did you mean 'Boston'?\n"),
    ("0,-140 --within 50km", "no place found within 50000 m\n"),
  ])
  func `finding nothing ends with status 1`(line: String, message: String) async throws {
    #expect(
      try await run("geoquery locate \(line) --places $CITIES") == Shell.Outcome(status: 1, errors: message))
  }

  @Test(arguments: [
    ("95,200 --places $CITIES", "invalid-geometry"), ("42.3 --places $CITIES", "usage"), ("Paris", "usage"),
    ("Paris --places absent.csv", "invalid-data"),
    ("Paris --name-field nom --places $CITIES", "invalid-data"),
    ("here --gpsd host:port --places $CITIES", "usage"),
  ])
  func `bad input ends with status 2`(line: String, code: String) async throws {
    let outcome = try await run("geoquery locate \(line)")
    #expect(outcome.errors.hasPrefix("error[\(code)]: "))
    #expect(outcome.status == 2)
  }

  @Test(.enabled(if: RealGpsd.isInstalled, "needs gpsd"))
  func `here is the position that a real gpsd reports`() async throws {
    let outcome = try await RealGpsd.with { daemon in
      try await run(
        """
        geoquery find --near here --gpsd \(daemon.port.address) --timeout 300 --limit 3 $CITIES
        geoquery locate here --gpsd \(daemon.port.address) --timeout 300 --places $CITIES
        """)
    }
    let expected = try await run(
      "geoquery find --near 42.36,-71.06 --limit 3 $CITIES; geoquery locate 42.36,-71.06 --places $CITIES")
    #expect(outcome == expected)
    #expect(outcome.names == ["Boston", "South Boston", "Cambridge", "Boston"])
  }

  @Test func `an absent gpsd is a backend failure`() async throws {
    let port = try LoopbackPort()
    let outcome = try await run("geoquery find --near here,5km --gpsd \(port.address) $CITIES")
    #expect(
      outcome.errors.hasPrefix("error[backend]: cannot reach gpsd at \(port.address): Connection refused\n"))
    #expect(outcome.status == 3)
  }

  @Test func `a gpsd with no fix fails at the time-out`() async throws {
    let port = try LoopbackPort()
    _ = port.serve(greeting: #"{"class":"VERSION"}"# + "\n", then: [#"{"class":"TPV","mode":1}"# + "\n"])
    let outcome = try await run("GPSD_ADDRESS=\(port.address) geoquery translate --near here --timeout 0.1")
    #expect(outcome.errors.hasPrefix("error[backend]: gpsd at \(port.address): no fix came within 0.1 s\n"))
    #expect(outcome.status == 3)
  }
}

import Foundation
import GeoQuery
import GeoQueryLocation
import TestSupport
import Testing

private let version = #"{"class":"VERSION","release":"3.22","proto_major":3,"proto_minor":14}"# + "\r\n"

private func tpv(_ fields: String) -> String { #"{"class":"TPV",\#(fields)}"# + "\r\n" }

extension LoopbackPort {
  fileprivate var retriever: LocationRetriever {
    LocationRetriever(manager: GpsdManager(host: "127.0.0.1", port: number))
  }
}

@Suite(.timeLimit(.minutes(30)))
struct GpsdTests {
  @Test func `reports without a fix are passed over, and the connection closes after the first fix`()
    async throws
  {
    let port = try LoopbackPort()
    let requests = port.serve(
      greeting: version,
      then: [
        #"{"class":"DEVICES","devices":[]}"# + "\r\n", tpv(#""mode":0"#),
        tpv(#""mode":1,"lat":1.0,"lon":1.0"#),
        tpv(#""mode":2,"lat":1.0"#), tpv(#""mode":3,"lat":91.0,"lon":0.0"#), tpv(#""mode":3,"lat":nan"#),
        #"{"class":"GST","mode":3,"lat":1.5,"lon":1.5}"# + "\n", #"{"class":"TPV","mode":3,"la"#,
        #"t":42.36,"lon":-71.06,"altMSL":12.0,"eph":9.5,"time":"2024-03-01T12:00:00.500Z"}"# + "\r\n",
      ])
    let retriever = port.retriever
    let time = Date(timeIntervalSince1970: 1_709_294_400.5)
    let expected = Location(boston.coordinate, accuracy: .meters(9.5), altitude: 12, timestamp: time)
    #expect(try await retriever.currentLocation() == expected)
    #expect(await requests.value == #"?WATCH={"enable":true,"json":true};"# + "\n")
    withExtendedLifetime(retriever) {}
  }

  @Test func `a two-dimensional fix has no altitude, and may give its error by axis`() async throws {
    let port = try LoopbackPort()
    _ = port.serve(greeting: version, then: [tpv(#""mode":2,"lat":1,"lon":2,"alt":5.0,"epx":3.0,"epy":4.0"#)])
    #expect(try await port.retriever.currentLocation() == Location(point(1, 2), accuracy: .meters(4)))
  }

  @Test func `an absent daemon is a clear error`() async throws {
    let port = try LoopbackPort()
    let error = await #expect(throws: LocationError.self) { try await port.retriever.currentLocation() }
    #expect(
      error?.description == "error[unavailable]: cannot reach gpsd at \(port.address): Connection refused")
  }

  @Test(arguments: [
    (version, tpv(#""mode":1"#), "went away: it closed the connection"),
    (version, #"{"class":"TPV","mode":3,"lat":1.0,"lon":1"#, "went away: it closed the connection"),
    (version, #"{"class":"ERROR","message":"Invalid WATCH"}"# + "\n", "reports an error: Invalid WATCH"),
    ("SSH-2.0-Other\r\n", "", "does not speak gpsd's protocol"),
    (#"{"hello":1}"# + "\n", "", "does not speak gpsd's protocol"),
  ])
  func `a daemon that misbehaves is a clear error`(greeting: String, reply: String, ending: String)
    async throws
  {
    let port = try LoopbackPort()
    _ = port.serve(greeting: greeting, then: [reply], hangsUp: true)
    let error = try await #require(throws: LocationError.self) { try await port.retriever.currentLocation() }
    #expect(error.code == .unavailable)
    #expect(error.message.hasSuffix("\(port.address) \(ending)"))
  }

  @Test func `an endless line is refused`() async throws {
    let port = try LoopbackPort()
    _ = port.serve(greeting: version, then: [String(repeating: "x", count: 1 << 20)])
    let error = await #expect(throws: LocationError.self) { try await port.retriever.currentLocation() }
    #expect(error?.message == "what answers at \(port.address) does not speak gpsd's protocol")
  }

  @Test func `a daemon with no fix runs into the time-out`() async throws {
    let port = try LoopbackPort()
    _ = port.serve(greeting: version, then: [tpv(#""mode":1"#)])
    let error = await #expect(throws: LocationError.self) {
      try await port.retriever.currentLocation(timeout: .milliseconds(50))
    }
    #expect(error?.code == .timedOut)
  }

  @Test func `the connection closes when the last listener leaves`() async throws {
    let port = try LoopbackPort()
    let requests = port.serve(greeting: version, then: (1...3).map { tpv(#""mode":2,"lat":\#($0),"lon":0"#) })
    let retriever = port.retriever
    let track = try await retriever.updates.prefix(3).reduce(into: []) { $0.append($1.coordinate.latitude) }
    #expect(track == [1, 2, 3])
    #expect(await requests.value.hasPrefix("?WATCH="))
    withExtendedLifetime(retriever) {}
  }

  @Test(arguments: [
    ("gps.example:1234", "gps.example:1234"), ("gps.example", "gps.example:2947"), (":9", "localhost:9"),
    ("[::1]:9", "[::1]:9"), ("[::1]", "[::1]:2947"), ("::1", nil), ("a:", nil), ("a:0", nil),
    ("a:65536", nil),
    ("", nil),
  ])
  func `an address may leave out its host or its port`(text: String, expected: String?) {
    #expect(GpsdAddress(text)?.description == expected)
  }

  @Test(.enabled(if: RealGpsd.isInstalled, "needs gpsd"))
  func `a real gpsd gives one fix, then updates, then an error when it dies`() async throws {
    try await RealGpsd.with { daemon in
      let retriever = daemon.port.retriever
      let here = try await Coordinate.current(from: retriever, timeout: nil)
      #expect(here == boston.coordinate)
      var count = 0
      let error = await #expect(throws: LocationError.self) {
        for try await location in retriever.updates {
          #expect(location.coordinate == boston.coordinate)
          count += 1
          if count == 3 { daemon.kill() }
        }
      }
      #expect(count >= 3)
      #expect(error?.message.hasPrefix("gpsd at \(daemon.port.address) went away") == true)
    }
  }
}

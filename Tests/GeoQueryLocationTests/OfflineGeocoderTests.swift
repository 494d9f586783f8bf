import Foundation
import GeoQuery
import GeoQueryLocation
import Testing

private func documents(_ lines: String...) throws -> [Document] { try lines.map(Document.init(json:)) }

struct OfflineGeocoderTests {
  @Test(arguments: [
    ("São Paulo", "sao paulo"), ("Sa\u{303}o Paulo", "SÃO  PAULO "), ("Łódź", "lodz"), ("Tromsø", "tromso"),
    ("İzmir", "izmir"), ("Diyarbakır", "DIYARBAKIR"), ("Gießen", "giessen"), ("Đà Nẵng", "da nang"),
    ("Xi’an", "xian"), ("Saint-Étienne", "saint etienne"), ("St. Louis", "st louis"), ("Αθήνα", "ΑΘΗΝΑ"),
    ("Βόλος", "ΒΟΛΟΣ"), ("Орёл", "орел"), ("東京", "東京"),
  ])
  func `a name is found whatever its case and accents`(stored: String, typed: String) throws {
    let names = [stored, "Sao", "Αθήνη", "Омск", "京都"]
    let geocoder = try OfflineGeocoder(names.map { ["name": .string($0), "_geoloc": [1, 2]] })
    #expect(geocoder.places(named: typed).map(\.name) == [stored])
  }

  @Test func `a position beyond the greatest distance has no place`() async throws {
    let geocoder = try OfflineGeocoder(
      [["name": "Boston", "_geoloc": [-71.06, 42.36]]], within: .kilometers(50))
    let (reverse, sydney) = (ReverseGeocoder(provider: geocoder), point(-33.87, 151.21))
    #expect(try await reverse.place(at: point(42.5, -71)).name == "Boston")
    #expect(
      await #expect(throws: GeocodingError.self) { try await reverse.place(at: sydney) }?.code == .noResult)
    #expect(try geocoder.nearest(to: sydney).isEmpty)
    #expect(throws: QueryError.self) { try OfflineGeocoder([], within: .meters(-1)) }
  }

  @Test(arguments: [
    #""location": {"lat": 42.36, "lng": -71.06}"#, #""lat": 42.36, "lon": -71.06"#,
    #""location": {"__type": "GeoPoint", "latitude": 42.36, "longitude": -71.06}"#,
    #""latitude": 42.361, "longitude": -71.061, "geometry": {"type": "Point", "coordinates": [-71.06, 42.36]}"#,
  ])
  func `a place is where the names of its keys say`(fields: String) throws {
    let geocoder = try OfflineGeocoder(documents(#"{"name": "Boston", \#(fields)}"#), within: .meters(1))
    #expect(try geocoder.nearest(to: point(42.36, -71.06)).map(\.place.coordinate) == [point(42.36, -71.06)])
  }

  @Test func `a place passes through JSON with its document`() throws {
    let geocoder = try OfflineGeocoder(
      documents(
        #"{"name": "B", "_id": {"$oid": "0123456789abcdef01234567"}, "_geoloc": [2.0, 1], "country": "FR"}"#))
    let places = geocoder.places(named: "b") + [Place(name: "Bare", coordinate: point(1, 2))]
    #expect(places.count == 2)
    #expect(try JSONDecoder().decode([Place].self, from: JSONEncoder().encode(places)) == places)
  }

  @Test func `the larger population comes first, and ties keep their order`() throws {
    let populations: [Value] = [.null, 5, 70.0, 5, "600"]
    let geocoder = try OfflineGeocoder(
      populations.enumerated().map { ["Name": "A", "POP_EST": $1, "location": [0, Value($0)]] })
    #expect(geocoder.places(named: "a").map(\.coordinate.latitude) == [4, 2, 1, 3, 0])
    #expect(geocoder.places(named: "b").isEmpty)
  }

  @Test func `the nearest place may lie across the antimeridian`() async throws {
    let geocoder = try OfflineGeocoder(
      documents(
        #"{"_geoloc": [179.9, 0]}"#, #"{"name": "Off the Earth", "_geoloc": [200, 0]}"#,
        #"{"name": "West", "_geoloc": [178, 0]}"#,
        #"{"name": "East", "_geoloc": [-179.9, 0], "country": "KI"}"#))
    let found = try geocoder.nearest(to: point(0, 179.9), limit: 5)
    #expect(found.map(\.place.name) == ["East", "West"])
    #expect(found.first?.distance.meters.rounded() == 22_239)
    #expect(geocoder.omittedCount == 2)
    #expect(try geocoder.nearest(to: point(0, 179.9), within: .kilometers(22)).isEmpty)
    #expect(try await ReverseGeocoder(provider: geocoder).place(at: point(0, 179.9)).country == "KI")
  }

  @Test func `an area is at no distance from inside, and is placed at its middle`() throws {
    let ring = "[[178, -2], [-178, -2], [-178, 2], [178, 2], [178, -2]]"
    let geocoder = try OfflineGeocoder(
      documents(#"{"tags": {"en": "Isle"}, "outline": {"type": "Polygon", "coordinates": [\#(ring)]}}"#),
      nameField: "tags.en", locationField: "outline")
    let found = try #require(geocoder.nearest(to: point(1, -179)).first)
    #expect(found.distance == .meters(0))
    #expect(found.place.coordinate.distance(to: point(0, 180)) < .meters(1))
  }

  @Test(arguments: [
    (#"{"nom": "A", "_geoloc": [1, 2]}"#, "a name"), (#"{"name": "A", "at": "here"}"#, "a location"),
  ])
  func `documents that are no places are an error`(json: String, lacking: String) {
    let error = #expect(throws: QueryError.self) { try OfflineGeocoder(documents(json)) }
    #expect(error?.code == .invalidData)
    #expect(error?.message.hasPrefix("no place has \(lacking)") == true)
  }

  @Test func `no places give no result`() async throws {
    let geocoder = ReverseGeocoder(provider: try OfflineGeocoder([]))
    let error = await #expect(throws: GeocodingError.self) { try await geocoder.place(at: point(0, 0)) }
    #expect(error?.code == .noResult)
  }
}

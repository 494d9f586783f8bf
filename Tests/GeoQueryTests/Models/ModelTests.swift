import Foundation
import GeoQuery
import Testing

@Suite struct ModelTests {
  private struct Venue: Codable, Equatable {
    enum Kind: String, Codable { case cafe, bar }
    enum CodingKeys: String, CodingKey {
      case title = "name"
      case place = "_geoloc"
      case kind, note
    }

    var title: String
    var place: Coordinate
    var kind: Kind
    var note: String?
  }

  private struct Everything: Codable, Equatable {
    var id = ObjectID("0123456789abcdef01234567")
    var date = Date(timeIntervalSince1970: 1.5)
    var data = Data([1, 2])
    var uuid = UUID(uuidString: "00112233-4455-6677-8899-AABBCCDDEEFF")
    var url = URL(string: "https://example.com/a")
    var price = Decimal(string: "0.10")
    var float: Float = 0.1
    var huge = UInt64.max
    var byte: UInt8 = 7
    var counts = ["b": 2, "c": 3, "a": 1]
    var list: [Int?] = [1, nil]
    var free: Value = ["z": 1, "y": .minKey]
  }

  private struct Box<Content: Codable>: Codable { var value: Content }

  private func venues() throws -> [Venue] {
    try [("Far", 0.3, Venue.Kind.cafe), ("Bar", 0.0, .bar), ("Near", 0.1, .cafe)].map {
      Venue(title: $0, place: try Coordinate(latitude: $1, longitude: 0), kind: $2)
    }
  }

  @Test func `a query finds models by their coding keys, with distances`() throws {
    let venues = try venues()
    let query = try Query(Field("kind") == Venue.Kind.cafe).near(venues[1].place, on: "_geoloc").fields([
      "name"
    ])
    let matches = try ModelCollection(venues).matches(query)
    #expect(matches.map(\.model) == [venues[2], venues[0]])
    #expect(matches.map { $0.distance?.meters.rounded() } == [11_119, 33_358])
    #expect(try venues.matches(query) == matches)
    #expect(try venues.filter(Query(Field("name") == "Bar" && !Field("note").exists)) == [venues[1]])
    #expect(
      try ModelCollection(venues).warnings(for: Query(Field("title") == "Bar")).map(\.code) == [.unknownField]
    )
    #expect(try PreparedQuery(query).matches(model: venues[0]))
  }

  @Test func `each type is stored as a query would compare it, and comes back`() throws {
    let document = try Document(encoding: Everything())
    let expected = try Document(
      json: """
        {"id": {"$oid": "0123456789abcdef01234567"}, "date": {"$date": "1970-01-01T00:00:01.500Z"},
         "data": {"$binary": {"base64": "AQI=", "subType": "00"}}, "uuid": "00112233-4455-6677-8899-AABBCCDDEEFF",
         "url": "https://example.com/a", "price": {"$numberDecimal": "0.1"}, "float": 0.1,
         "huge": {"$numberDecimal": "18446744073709551615"}, "byte": 7, "counts": {"a": 1, "b": 2, "c": 3},
         "list": [1, null], "free": {"z": 1, "y": {"$minKey": 1}}}
        """)
    #expect(document == expected)
    #expect(try document.decode(as: Everything.self) == Everything())
  }

  @Test func `Parse's points and polygons are stored as its server stores them`() throws {
    struct Place: Codable, Equatable {
      var at: ParseGeoPoint
      var zone: ParsePolygon
    }
    let point = try ParseGeoPoint(latitude: 5.25, longitude: 0.75)
    let place = Place(at: point, zone: try ParsePolygon([[5, 0], [5, 1], [6, 1], [5, 0]]))
    let query = ParseQuery().whereKey("at", nearGeoPoint: point).whereKey("zone", polygonContains: point)
    #expect(try [place].filter(Query(query)) == [place])
    #expect(try Document(encoding: place).decode(as: Place.self) == place)

    let rest: Document = ["at": point.parseValue, "zone": place.zone.parseValue]
    #expect(try rest.decode(as: Place.self) == place)
    let open = try Document(encoding: Box(value: ParsePolygon([[5, 0], [5, 1], [6, 1]])))
    #expect(try open.decode(as: Box<ParsePolygon>.self).value == place.zone)
  }

  @Test func `decoding takes the forms that backends store`() throws {
    func read<Content: Codable>(_ json: String) throws -> Content {
      try Document(json: #"{"value":\#(json)}"#).decode(as: Box<Content>.self).value
    }
    #expect(try read(#"{"type":"Point","coordinates":[2,1]}"#) == Coordinate(latitude: 1, longitude: 2))
    #expect(try read(#""1970-01-01T00:00:02.000Z""#) == Date(timeIntervalSince1970: 2))
    #expect(
      try read(#"{"$binary":{"base64":"ABEiM0RVZneImaq7zN3u/w==","subType":"04"}}"#) == Everything().uuid)
    #expect(try read(#"{"$oid":"0123456789abcdef01234567"}"#) == "0123456789abcdef01234567")
    #expect(try read("4.0") == Int8(4))
    #expect(try read("9007199254740993") == Int(9_007_199_254_740_993))
  }

  @Test(arguments: [
    (#"{"value":[1,300]}"#, "at 'value.1': expected Int8, found 300"),
    (#"{"value":[1.5]}"#, "at 'value.0': expected Int8, found 1.5"),
    (#"{"value":"x"}"#, "at 'value': expected an array"),
    ("{}", "the field 'value' is missing"),
  ])
  func `a document that does not fit names the field`(json: String, wording: String) throws {
    let error = try #require(throws: QueryError.self) {
      try Document(json: json).decode(as: Box<[Int8]>.self)
    }
    #expect(error.code == .invalidData)
    #expect(error.message.contains(wording))
  }

  @Test func `nested containers may be filled in any order`() throws {
    enum GeoShape: Codable, Equatable { case circle(radius: Int) }
    struct Interleaved: Encodable {
      enum Key: CodingKey { case inner, list, a, b }
      func encode(to encoder: any Encoder) throws {
        var outer = encoder.container(keyedBy: Key.self)
        var inner = outer.nestedContainer(keyedBy: Key.self, forKey: .inner)
        var list = outer.nestedUnkeyedContainer(forKey: .list)
        try outer.encode(1, forKey: .a)
        try inner.encode(2, forKey: .a)
        try list.encode(3)
        var again = outer.nestedContainer(keyedBy: Key.self, forKey: .inner)
        try again.encodeNil(forKey: .b)
      }
    }
    #expect(try Document(encoding: Interleaved()).json == #"{"inner":{"a":2,"b":null},"list":[3],"a":1}"#)
    #expect(
      try Document(encoding: GeoShape.circle(radius: 2)).decode(as: GeoShape.self) == .circle(radius: 2))
  }

  @Test func `a model that is no object, or holds itself, is refused`() {
    final class Loop: Encodable { weak var next: Loop? }
    let loop = Loop()
    loop.next = loop
    #expect(#expect(throws: QueryError.self) { try Document(encoding: loop) }?.code == .limit)
    #expect(
      #expect(throws: QueryError.self) { try [1, 2].filter(Query()) }?.message.hasPrefix("model 0") == true)
  }

  @Test func `a document passes through Foundation's JSON coders`() throws {
    let document: Document = ["a": [1, 2.5, "x", true, .null], "b": ["c": 1]]
    #expect(try JSONDecoder().decode(Document.self, from: JSONEncoder().encode(document)) == document)
    #expect(throws: EncodingError.self) { try JSONEncoder().encode(Value.minKey) }
  }
}

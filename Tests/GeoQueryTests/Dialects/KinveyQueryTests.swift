import Foundation
import GeoQuery
import Testing

@Suite struct KinveyQueryTests {
  @Test func `a UUID and a Float are arguments, as a model stores them`() throws {
    struct Order: Codable { var id = UUID(), weight: Float = 0.1 }
    let order = Order()
    let query = try Query(KinveyQuery(format: "id == %@ AND weight == %f", order.id, order.weight))
    #expect(try PreparedQuery(query).matches(Document(encoding: order)))
  }

  @Test(arguments: [
    ("stars >= AND open == YES", 9..<12, "write a number, a quoted string or %@"),
    ("name == 'Café", 8..<14, "end it with '"),  // The span counts bytes, and é takes two.
    ("size == 'M'", 0..<4, "write #size"),
    ("name BEGINWITH 'a'", 5..<14, "did you mean BEGINSWITH?"),
    ("city NOT IN {'York'}", 5..<8, "NOT goes before the key"),
    ("city IN ('York', 'Hull')", 8..<9, "between braces"),
    ("seats IN [1, 2]", 10..<11, "between braces"),
    ("name == “Elm”", 8..<11, "straight quotes"),
    ("a == 1 & b == 2", 7..<8, "write && or AND"),
    ("a == 1)", 6..<7, "remove it"),
    ("(a == 1", 7..<7, "close the parenthesis"),
    (#"name MATCHES '\d+'"#, 14..<16, #"write \\ for a backslash"#),
    ("name == %s", 8..<10, "write %@"),
  ])
  func `a syntax error points at the offending text`(format: String, span: Range<Int>, hint: String) throws {
    let error = try #require(throws: QueryError.self) { try Query(KinveyQuery(format: format)) }
    #expect(error.code == .syntax)
    #expect(error.source == format)
    #expect(error.span == span)
    #expect(error.hint?.contains(hint) == true)
  }

  @Test func `an error shows a caret and a hint`() throws {
    let error = try #require(throws: QueryError.self) {
      try Query(KinveyQuery(format: "stars >= AND open == YES"))
    }
    #expect(
      error.description == """
        error[syntax]: expected a value after '>='
          stars >= AND open == YES
                   ^^^ write a number, a quoted string or %@
        """)
  }

  @Test func `an argument error points at its specifier`() throws {
    let error = try #require(throws: QueryError.self) {
      try Query(KinveyQuery(format: "a == %@ AND b == %d", 1, "x"))
    }
    #expect(error.message == #"argument 2 must be an integer, not "x""#)
    #expect(error.span == 17..<19)
  }

  @Test func `every prefix of a predicate is read or refused`() {
    let whole =
      #"NOT SUBQUERY(a.#b[0], $x, $x.c IN[cd] {-0x1F, 2.5e-3, '\u00e9\101'}).@count > 0 || d[SIZE] <> $V"#
    let read = (0...whole.count).filter { length in
      (try? Query(KinveyQuery(format: String(whole.prefix(length)), variables: ["V": 1]))) != nil
    }
    #expect(read == [79, 80, whole.count])
  }

  @Test func `plain Swift values are arguments`() throws {
    let kinvey = KinveyQuery(
      format: "a == %@ AND b == %@ AND c < %f AND d IN %@ AND e == %@ AND f > %@",
      "x", true, 2.5, [1, 2], String?.none, Date(timeIntervalSince1970: 0))
    let filter =
      #"{"a":"x","b":true,"c":{"$lt":2.5},"d":{"$in":[1,2]},"e":null,"f":{"$gt":"1970-01-01T00:00:00.000Z"}}"#
    #expect(try MongoQuery(Query(kinvey)).filter == Document(json: filter))
  }

  @Test func `a geometry is an area, or an error`() throws {
    let area = try Geometry(
      geoJSON: Document(json: #"{"type":"Polygon","coordinates":[[[0,0],[2,0],[1,2],[0,0]]]}"#))
    let places = LocalCollection([["_geoloc": [1, 1]], ["_geoloc": [5, 5]]] as [Document])
    #expect(try places.find(Query(KinveyQuery(format: "_geoloc = %@", area))) == [["_geoloc": [1, 1]]])

    let point = try Geometry(geoJSON: ["type": "Point", "coordinates": [1, 1]])
    let error = #expect(throws: QueryError.self) { try Query(KinveyQuery(format: "_geoloc = %@", point)) }
    #expect(error?.code == .invalidGeometry)
  }

  @Test func `the manual's example runs`() throws {
    let here = try Coordinate(latitude: 42.3133, longitude: -71.1271)
    let area = try Circle(center: here, radius: .kilometers(7))
    var kinvey = KinveyQuery(format: "_geoloc = %@ AND stars >= %d", area, 4)
    kinvey.sort = ["stars": -1]
    let query = try Query(kinvey)

    let places: [Document] = [3, 4, 5].map { ["stars": $0, "_geoloc": [-71.12, 42.31]] }
    #expect(try LocalCollection(places).find(query).map { $0["stars"] } == [5, 4])
  }
}

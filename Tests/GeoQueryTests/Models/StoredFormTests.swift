import Foundation
import GeoQuery
import Testing

/// A collection of models answers by their values, in whichever form those are stored.
struct StoredFormTests {
  private struct Event: Codable, Identifiable {
    var id: Int
    var at: Date
  }

  private static let quarters = (0..<9).map { Date(timeIntervalSince1970: 1_600_000_000 + Double($0) / 4) }

  @Test(arguments: [nil, "2020-09-13T12:26:40Z", "2020-09-13T12:26:40.000Z"], quarters)
  func `dates compare as dates in every dialect`(stored: String?, bound: Date) throws {
    var events = ModelCollection<Event>(documents: [
      ["id": 0, "at": stored.map { Value($0) } ?? Value(Self.quarters[0])]
    ])
    for (id, date) in Self.quarters.enumerated().dropFirst() { try events.insert(Event(id: id, at: date)) }
    #expect(events.storedDocuments.allSatisfy { ($0["at"]?.dateValue == nil) == (stored != nil) })

    let tests: [(String, (Field, Date) -> Filter, (Date, Date) -> Bool)] = [
      ("==", { $0 == $1 }, (==)), ("!=", { $0 != $1 }, (!=)), ("<", { $0 < $1 }, (<)),
      ("<=", { $0 <= $1 }, (<=)),
      (">", { $0 > $1 }, (>)), (">=", { $0 >= $1 }, (>=)),
    ]
    for (sign, filter, holds) in tests {
      let expected = Self.quarters.filter { holds($0, bound) }
      #expect(try events.find(filter(Field("at"), bound)).map(\.at) == expected, "\(sign)")
      #expect(try events.find(Query(format: "at \(sign) %@", bound)).map(\.at) == expected, "\(sign)")
    }
  }

  @Test func `a date is not compared with text in another zone`() {
    let events = ModelCollection<Event>(documents: [["id": 0, "at": "2020-09-13T12:26:40+02:00"]])
    #expect(#expect(throws: QueryError.self) { try events.find(Field("at") < Date()) }?.code == .unsupported)
  }

  @Test func `an operand equals the value that it was decoded from`() throws {
    struct Item: Codable {
      struct Part: Codable { var made: Date }
      var _id: String
      var lower, binary: UUID
      var price: Decimal
      var weight: Double
      var seal: Data
      var isOpen: Bool
      var parts: [Part]
    }
    let items = ModelCollection<Item>(documents: [
      try Document(
        json: """
          {"_id": {"$oid": "5f5e10a0c0ffee0123456789"}, "lower": "0f8fad5b-d9cb-469f-a165-70867728950e",
           "binary": {"$uuid": "0f8fad5b-d9cb-469f-a165-70867728950e"}, "price": 19.99,
           "weight": {"$numberDecimal": "0.1"}, "seal": "AQI=", "isOpen": true,
           "parts": [{"made": "2020-09-13T12:26:40Z"}]}
          """)
    ])
    let item = try items.models[0]
    let operands: [String: any QueryOperand] = [
      "_id": item._id, "lower": item.lower, "binary": item.binary, "price": item.price, "weight": item.weight,
      "seal": item.seal, "isOpen": 1, "parts.made": item.parts[0].made,
    ]
    for (key, operand) in operands {
      #expect(try items.count(Query(format: "%K == %@", key, operand)) == 1, "\(key)")
      #expect(try items.count(Field(key) != operand.queryValue) == 0, "\(key)")
    }
    #expect(try items.count(Field("parts").contains(where: Field("made") >= item.parts[0].made)) == 1)
  }

  @Test func `a Parse query finds the properties of Parse's models`() throws {
    struct Post: Codable {
      var objectId: String
      var createdAt: Date
    }
    let posts = zip(["a", "b", "c"], Self.quarters).map(Post.init)
    var query = ParseQuery()
    query.whereKey("objectId", notEqualTo: "a")
    query.order(byDescending: "createdAt")
    #expect(try posts.filter(Query(query)).map(\.objectId) == ["c", "b"])
  }

  @Test func `a point of one's own is a point, although it is Codable`() throws {
    struct Spot: Codable, GeoPointRepresentable { var latitude, longitude: Double }
    let spot = Spot(latitude: 48.5, longitude: 2.5)
    for query in [
      Query(Field("at") == spot), Query(Field("at").isIn([spot])), Query(format: "at = %@", spot),
    ] {
      #expect(try LocalCollection([["at": [2.5, 48.5]]]).count(query) == 1)
      #expect(try [["at": spot], ["at": Spot(latitude: 2.5, longitude: 48.5)]].filter(query).count == 1)
    }
  }
}

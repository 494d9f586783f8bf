import GeoQuery
import Testing

@Suite struct WarningTests {
  private static let documents: [Document] = [
    ["_id": 1, "tenant": "acme", "name": "Mill", "at": [3.7, 51.0], "salary": 1, "tags": ["a"]],
    ["_id": 2, "tenant": "acme", "rare": .null, "staff": [["role": "cook"]], "_p_owner": "_User$a"],
    ["_id": 3, "tenant": "other", "merger": true, "at": [10.0, 20.0], "spot": ["lat": 51, "lng": 3]],
  ]

  private static func polygon(_ ring: String) -> String {
    #"{"filter":{"at":{"$geoWithin":{"$geometry":{"type":"Polygon","coordinates":[[\#(ring)]]}}}}}"#
  }

  /// The warnings about data, once the collection, a user's backend and a stream in two parts agree on them.
  private func dataWarnings(_ text: String, policy: Policy? = nil) throws -> [QueryWarning] {
    let query = try Query(mongoText: text)
    let restricted = try policy.map(query.restricted) ?? query
    let collection = LocalCollection(Self.documents)
    let warnings = collection.warnings(for: restricted)
    for backend in [collection, PlainBackend(collection: collection)] as [QueryDatabase.Collection] {
      let reply = try QueryEngine(QueryDatabase(["c": backend])).reply(to: QueryRequest(restricted))
      #expect(reply.warnings == restricted.warnings + warnings, "\(type(of: backend))")
    }

    var parts = [StreamAdvisor(for: restricted), StreamAdvisor(for: restricted)]
    for (index, document) in Self.documents.enumerated() {
      let matched = try PreparedQuery(restricted).matches(document)
      let advisor = parts[index % 2]
      let read =
        advisor.wantsWholeDocuments
        ? document : Document(document.filter { advisor.keys.contains($0.key) }.map { ($0, $1) })
      read.withPacked { parts[index % 2].observe($0, matched: matched) }
    }
    parts[0].merge(parts[1])
    #expect(parts[0].warnings == warnings)
    return warnings
  }

  @Test(arguments: [
    #"{"filter":{"$or":[{"name":5},{"name":"Mill"}]}}"#,
    #"{"filter":{"name":{"$in":[5,"Quay"]},"salary":{"$not":{"$gt":"1"}},"tags":["b"],"merger":null}}"#,
    #"{"filter":{"rare":{"$exists":true},"staff.role":"x","staff.0.role":"x","tags.5":{"$exists":true}}}"#,
    #"{"filter":{"staff":{"$elemMatch":{"role":"x"}}},"projection":{"_id":0,"label":"constant"}}"#,
    #"{"filter":{"at":{"$geoWithin":{"$centerSphere":[[3.7,51],3.14]}}}}"#,
    #"{"filter":{"at":{"$geoWithin":{"$box":[[0,0],[1,1]]}}}}"#,
    polygon("[170,0],[-170,0],[-170,30],[170,30],[170,0]"),
    polygon("[170,0],[170,30],[-170,30],[-170,0],[170,0]"),
    polygon("[170,-60],[-170,-60],[-170,60],[170,60],[170,-60]"),
    polygon("[-40,-60],[-40,60],[40,60],[40,-60],[-40,-60]"),
    #"{"filter":{"at":{"$geoWithin":{"$box":[[0,0],[60,60]]}}},"skip":5}"#,
    #"{"filter":{"at":{"$geoWithin":{"$box":[[50,3],[52,4]]}},"name":"Quay"}}"#,
    #"{"filter":{"at":{"$near":{"$geometry":{"type":"Point","coordinates":[0,0]},"$minDistance":0.1,"$maxDistance":1}}}}"#,
  ])
  func `a sound query raises nothing, even if it finds nothing`(query: String) throws {
    #expect(try Query(mongoText: query).warnings == [])
    #expect(try dataWarnings(query) == [])
  }

  @Test(arguments: [
    (#"{"filter":{"at":{"$nearSphere":[0,0],"$maxDistance":5}}}"#, "divide miles by 3959"),
    (
      #"{"filter":{"at":{"$near":{"$geometry":{"type":"Point","coordinates":[0,0]},"$maxDistance":0.01}}}}"#,
      "write 63781"
    ),
    (#"{"filter":{"at":{"$geoWithin":{"$box":[[176,0],[-177,1]]}}}}"#, "176 to 180, and -180 to -177"),
    (#"{"filter":{"at":{"$nearSphere":[0,0]}},"sort":{"name":1}}"#, "drop the sort"),
    (polygon("[-170,-60],[170,-60],[170,60],[-170,60],[-170,-60]"), "split it"),
    (#"{"filter":{"nmae":1}}"#, "did you mean 'name'?"),
    (#"{"filter":{"role":1}}"#, "did you mean 'staff.role'?"),
    (#"{"filter":{"owner":1}}"#, "did you mean '_p_owner'?"),
    (#"{"filter":{"zzzzzz":1}}"#, "_id, _p_owner, at, merger"),
    (#"{"filter":{"at":{"$nearSphere":[51,3.7],"$maxDistance":0.001}}}"#, "[longitude, latitude]"),
    (#"{"filter":{"spot":{"$geoWithin":{"$box":[[2,50],[4,52]]}}}}"#, "key names are ignored"),
    (#"{"filter":{"_geoloc":{"$geoWithin":{"$box":[[2,50],[4,52]]}}}}"#, "did you mean 'at'?"),
    (#"{"filter":{"spto":{"$geoWithin":{"$box":[[2,50],[4,52]]}}}}"#, "'spot'? 'spot' holds objects"),
    (#"{"filter":{"name":{"$geoWithin":{"$box":[[2,50],[4,52]]}}}}"#, "its values are text"),
    (#"{"filter":{"salary":"1"}}"#, "holds numbers, but is compared with text; write the number without"),
    (#"{"filter":{"tags":{"$in":[1,2]}}}"#, "put the value in quotes"),
  ])
  func `a warning is raised once, with its remedy`(query: String, remedy: String) throws {
    let warnings = try Query(mongoText: query).warnings + dataWarnings(query)
    #expect(warnings.count == 1)
    #expect(warnings.first?.message.contains(remedy) == true)
  }

  @Test func `warnings reveal nothing that a policy hides`() throws {
    let policy = try Policy(
      fields: ["name", "at", "spot", "salry", "merger", "mergers"],
      require: ["tenant": "acme", "gone": .null])
    func text(_ query: String) throws -> String {
      try dataWarnings(query, policy: policy).map(\.message).joined()
    }
    let remedy = "check its spelling against the fields that occur: _id, at, name"
    #expect(try text("{}") == "")
    #expect(try text(#"{"filter":{"salry":1}}"#) == "no document has the field 'salry'; \(remedy)")
    #expect(try text(#"{"filter":{"merger":1}}"#) == "no document has the field 'merger'; \(remedy)")
    #expect(try text(#"{"filter":{"mergers":1}}"#) == "no document has the field 'mergers'; \(remedy)")
    #expect(try text(#"{"filter":{"at":{"$geoWithin":{"$box":[[19,9],[21,11]]}}}}"#) == "")
    #expect(try !text(#"{"filter":{"spot":{"$geoWithin":{"$box":[[2,50],[4,52]]}}}}"#).contains("lng"))
  }

  @Test func `what a policy requires raises no warning`() throws {
    let policy = try Policy(
      json: #"{"maxDistance":0.5,"require":{"at":{"$geoWithin":{"$box":[[9,0],[1,1]]}}}}"#)
    let query = try Query(
      mongoText: #"{"filter":{"at":{"$near":{"$geometry":{"type":"Point","coordinates":[0,0]}}}}}"#)
    #expect(try query.restricted(by: policy).warnings == [])
  }

  @Test func `an empty collection knows of no unknown field`() {
    #expect(LocalCollection([]).warnings(for: Query(Field("name") == 1)) == [])
  }

  @Test func `warnings follow changes to a collection, and leave its copies alone`() throws {
    let (before, query) = (LocalCollection(Self.documents), Query(Field("fresh") == 1))
    #expect(before.warnings(for: query).map(\.code) == [.unknownField])
    var after = before
    try after.insert(["_id": 4, "fresh": 2])
    #expect(after.warnings(for: query) == [])
    #expect(before.warnings(for: query).map(\.code) == [.unknownField])
  }
}

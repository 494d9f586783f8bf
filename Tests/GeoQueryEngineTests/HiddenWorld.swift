import GeoQuery

@testable import GeoQuerySpec

/// One policy, and two sets of documents that differ only in what it hides.
struct HiddenWorld {
  static let fields = [
    "_id", "tenant", "name", "stars", "location", "home", "note", "_geoloc", "geometry", "nmae",
  ]

  /// Long enough for `^(.*)*(.*)*\d$` to run away.
  private static let essay = "a long confidential note that no one else may read at all"

  /// Patterns that together pass the time limit if a name starts as the essay does, and cost nothing if not.
  private static let guesses: [Value] = (0..<300).map {
    ["name": ["$regex": .string("^a l(?:.|.|.)*[!?](?#\($0))")]]
  }

  let random: SeededRandom
  let policy: Policy
  private(set) var sides: [[Document]] = [[], []]

  init(seed: UInt64) throws {
    random = SeededRandom(seed: seed)
    let (showsAll, hasRequire) = [(false, true), (false, true), (true, true), (false, false)][Int(seed % 4)]
    let shown = ["name", "stars"] + (seed % 3 == 0 ? [] : ["location", "geometry"])
    let own: Document = random.percent(50) ? ["tenant": "acme"] : ["tenant": ["$ne": "other"]]
    policy = try Policy(fields: showsAll ? nil : shown, require: hasRequire ? own : nil)
    for id in 0..<16 {
      let isOwn = id % 2 == 1 || !hasRequire
      let common = document(id, tenant: isOwn ? "acme" : "other", hasEssay: false)
      for side in sides.indices {
        var document = document(id, tenant: isOwn ? "acme" : "other", hasEssay: side == 1)
        if isOwn { for key in showsAll ? Self.fields : shown { document[key] = common[key] } }
        sides[side].append(document)
      }
    }
  }

  private func document(_ id: Int, tenant: String, hasEssay: Bool) -> Document {
    var document: Document = [
      "_id": Value(id), "tenant": .string(tenant),
      "name": .string(hasEssay ? Self.essay : random.pick(["ab", "cd", "x1"])),
      "stars": Value(random.pick([1, 2, 3])),
      "location": point(),
    ]
    document["note"] = hasEssay ? .string(Self.essay) : "ok"
    if hasEssay, random.percent(50) { document["home"] = ["lat": 40.5, "lng": 3.5] }
    if hasEssay, random.percent(50) { document[random.pick(["nmae", "_geoloc"])] = point() }
    return document
  }

  /// No two are as far from a query's centre, so near has one order on every backend.
  func point() -> Value { [.double(random.double(1...4)), .double(random.double(40...44))] }

  func request() throws -> QueryRequest {
    var query: Document = ["filter": .document(filter())]
    if random.percent(25) {
      query["sort"] = .document(["_id": -1, random.pick(Array(Self.fields.dropFirst())): 1])
    }
    if random.percent(25) { query["projection"] = [field(): random.pick([0, 1])] }
    if random.percent(20) { query["limit"] = 3 }
    var request = QueryRequest(document: ["mongo": .document(query)])
    (request.policy, request.timeLimit) = (policy, .seconds(20))
    if random.percent(15) {
      var modifiers = QueryModifiers()
      modifiers.near = (try Coordinate(latitude: 42, longitude: 2), nil)
      request.modifiers = modifiers
    }
    return request
  }

  private func field() -> String {
    random.pick(random.percent(70) ? ["name", "stars", "location"] : Self.fields)
  }

  private func filter() -> Document {
    let place = random.percent(50) ? random.pick(["_geoloc", "location"]) : field()
    return switch random.pick(Array(0..<10)) {
    case 0: [:]
    case 1: [field(): ["$regex": #"^(.*)*(.*)*\d$"#]]
    case 2: [field(): ["$exists": .bool(random.percent(50))]]
    case 3: [field(): random.pick([2, "2", .string(Self.essay)])]
    case 4: [place: ["$geoWithin": ["$centerSphere": [point(), 0.03]]]]
    case 5: [place: ["$geoWithin": ["$box": [[40, 1], [44, 4]]]]]
    case 6: [place: ["$nearSphere": point()]]
    case 7: [place: ["$not": ["$geoWithin": ["$box": [[0, 0], [2, 42]]]]]]
    case 8: ["$or": .array(Self.guesses + [["stars": 2]])]
    default: ["$or": [[field(): ["$gte": 3]], [field(): ["$regex": #"^(.*)*(.*)*\d$"#]]]]
    }
  }
}

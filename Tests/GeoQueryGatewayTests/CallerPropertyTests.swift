import GeoQuery
import GeoQueryGateway
import Testing

/// What a caller may not read never changes their reply.
///
/// Two apps are made that differ only in what the user `u0` may not read, and both get the same requests from them.
@Suite struct CallerPropertyTests {
  @Test(arguments: 0..<8 as Range<UInt64>)
  func `hidden objects and fields never change a reply`(seed: UInt64) {
    let gateways = [1, 2].map { (side: UInt64) -> Gateway in
      let collections = GeneratedApp.collections(seed: seed, secretSeed: seed * 2 + side)
      return seed % 2 == 0 ? Gateway(collections) : ChangingDatabase(collections).gateway()
    }
    var random = Random(seed + 1000)
    var (answered, seenByMaster) = (0, 0)
    for _ in 0..<250 {
      let (route, parameters) = random.request()
      let caller: Gateway.Caller = random.pick([.user("u0"), .user("u0"), .anonymous])
      let replies = gateways.map { $0.get(route, parameters, as: caller) }
      #expect(replies[0].text == replies[1].text, "\(route) \(parameters)")
      if replies[0]["results"]?.arrayValue?.isEmpty == false { answered += 1 }
      guard !parameters.json.contains("$regex") else { continue }
      if Set(gateways.map { $0.get(route, parameters, as: .master).body }).count == 2 { seenByMaster += 1 }
    }
    // Otherwise the requests would prove nothing.
    #expect(answered > 15 && seenByMaster > 40)
  }

  @Test(arguments: [Gateway.Caller.anonymous, .user("bob")])
  func `a public class learns no type from a hidden object`(caller: Gateway.Caller) {
    let test: Document = ["where": ["flagged": ["$gt": ["$relativeTime": "1 day ago"]]]]
    func status(ofListIn readers: Value) -> Int {
      let notes: [Document] = [["_id": "a"], ["_id": "b", "_rperm": readers, "flagged": ["x"]]]
      return Gateway(["Note": notes]) { $0.isPublic = true }.get("/classes/Note", test, as: caller).status
    }
    #expect(status(ofListIn: ["ann"]) == 200)
    #expect(status(ofListIn: caller == .anonymous ? ["*"] : ["bob"]) == 405)
  }
}

private enum GeneratedApp {
  private static let open: Value = ["*": true]
  private static let fields: Document = [
    "n": "number", "at": "geopoint", "link": "*Post", "owner": "*_User", "list": "array",
    "fans": "relation<_User>",
    "secret": "number", "spot": "geopoint", "hiddenLink": "*Mail",
  ]
  private static let protected: Value = ["*": ["secret", "spot", "hiddenLink"], "role:boss": []]

  private static func definition(_ name: String, _ permissions: Document) -> Document {
    var (definition, permissions) = (fields, permissions)
    permissions["protectedFields"] = protected
    definition["_id"] = .string(name)
    definition["_metadata"] = ["class_permissions": .document(permissions)]
    return definition
  }

  /// `Post` and `_User` go by ACLs, `Mail` by its owner too, and `Vault` is closed.
  static func collections(seed: UInt64, secretSeed: UInt64) -> [String: [Document]] {
    var (shared, secret) = (Random(seed), Random(secretSeed + 500))
    let everyone: Document = ["find": open, "get": open, "count": open]
    var collections: [String: [Document]] = [
      "_SCHEMA": [
        definition("Post", everyone), definition("_User", everyone), definition("Vault", [:]),
        definition("Mail", ["readUserFields": ["owner"]]),
      ],
      "_Role": [["_id": "r", "name": "crew"]], "_Join:users:_Role": [["owningId": "r", "relatedId": "u0"]],
    ]
    for name in Random.classes {
      for number in 0..<8 {
        let id = "u\(number)"
        let isHidden = name == "Vault" || number >= 5
        // A hidden object may as well be missing.
        if isHidden, secret.pick([true, false, false]) { continue }
        var (object, fans) = isHidden ? secret.object(id) : shared.object(id)
        // The costly pattern would pass the time limit on this, and on nothing that the caller may read.
        object["text"] =
          isHidden && secret.pick([true, false]) ? .string(String(repeating: "word ", count: 4000)) : "word"
        if name == "Mail" { object["_p_owner"] = number == 5 ? "_User$u1" : "_User$u0" }
        if name != "Vault", name != "Mail" || number != 5 {
          let readers: [Value] =
            isHidden ? [[], ["u1"], ["role:boss"]] : [["*"], ["*"], ["u0"], ["role:crew"]]
          object["_rperm"] = isHidden ? secret.pick(readers) : shared.pick(readers)
        }
        // Users see all of themselves.
        if name != "_User" || id != "u0" {
          object["secret"] = secret.number()
          object["spot"] = [secret.number(), secret.number()]
          object["_p_hiddenLink"] = secret.pick([nil, "Mail$u1", "Mail$u2"])
          object["_hashed_password"] = secret.number()
          if name == "_User" { object["_auth_data_x"] = ["id": secret.number()] }
          if name == "_User" { object["email"] = secret.number() }
        }
        collections[name, default: []].append(object)
        collections["_Join:fans:" + name, default: []] += fans.map {
          ["owningId": .string(id), "relatedId": $0]
        }
      }
    }
    return collections
  }
}

/// Seeded choices of objects and requests.
private struct Random: RandomNumberGenerator {
  static let classes = ["Post", "_User", "Mail", "Vault"]
  private static let keys = [
    "n", "n", "n", "n", "link", "owner", "list", "objectId", "secret", "secret.a", "email", "authData.x.id",
    "hiddenLink", "_hashed_password",
  ]
  private static let paths = [
    "link", "owner", "list", "hiddenLink", "link.hiddenLink", "list.owner", "link.secret", "owner.email", "*",
    "owner.authData", "_p_hiddenLink",
  ]

  private var state: UInt64

  init(_ seed: UInt64) { state = seed }

  mutating func next() -> UInt64 {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return (state ^ state >> 29) &* 0xBF58_476D_1CE4_E5B9
  }

  mutating func pick<Item>(_ items: [Item]) -> Item { items[Int.random(in: items.indices, using: &self)] }

  mutating func number() -> Value { pick([0, 1, 2, 3]) }

  private mutating func id() -> String { "u\(pick(Array(0..<8)))" }

  private mutating func className() -> String { pick(["Post", "Post", "Post", "_User"] + Self.classes) }

  private mutating func pointer() -> Value { ParsePointer(className: className(), objectId: id()).parseValue }

  mutating func object(_ id: String) -> (object: Document, fans: [Value]) {
    let object: Document = [
      "_id": .string(id), "n": number(), "at": [number(), number()], "_p_link": "Post$\(self.id())",
      "_p_owner": "_User$\(self.id())", "list": [pointer(), pointer()],
    ]
    return (object, [.string(self.id()), .string(self.id())])
  }

  mutating func request() -> (route: String, parameters: Document) {
    var parameters = Document()
    for name in ["include", "keys", "excludeKeys"] where pick([true, false, false]) {
      parameters[name] = [.string(pick(Self.paths)), .string(pick(Self.paths))]
    }
    if pick([true, false, false, false, false]) { return ("/classes/\(className())/\(id())", parameters) }
    parameters["where"] = constraints(depth: 2)
    parameters["order"] = pick([nil, nil, .string(pick(["", "-"]) + pick(Self.keys))])
    parameters["limit"] = pick([nil, nil, nil, number()])
    parameters["skip"] = pick([nil, nil, nil, 1])
    parameters["count"] = pick([0, 1])
    return ("/classes/\(className())", parameters)
  }

  private mutating func constraints(depth: Int) -> Value {
    let point: Value = ["__type": "GeoPoint", "latitude": number(), "longitude": number()]
    switch pick(Array(0..<(depth == 0 ? 6 : 10))) {
    case 0: return pick([[:], [:], ["text": ["$regex": #"^w$|(?:.|.){20}\d"#]]])
    case 1: return [pick(Self.keys): [pick(["$ne", "$gte", "$lt"]): number()]]
    case 2: return [pick(Self.keys): pick([.null, ["$exists": true], pointer()])]
    case 3: return [pick(["at", "at", "spot", "location"]): ["$nearSphere": point]]
    case 4: return ["$relatedTo": ["object": pointer(), "key": "fans"]]
    case 5: return ["fans": [pick(["$eq", "$ne"]): pointer()]]
    case 6, 7:
      return [pick(["$or", "$and", "$nor"]): [constraints(depth: depth - 1), constraints(depth: depth - 1)]]
    default:
      let query: Value = ["className": .string(className()), "where": constraints(depth: depth - 1)]
      return pick([true, false])
        ? [pick(["link", "owner", "list", "fans"]): [pick(["$inQuery", "$notInQuery"]): query]]
        : ["n": [pick(["$select", "$dontSelect"]): ["query": query, "key": .string(pick(Self.keys))]]]
    }
  }
}

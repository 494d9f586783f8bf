/// A query as Parse's SDKs build it and its REST API takes it.
///
///     let nearby = ParseQuery().whereKey("location", nearGeoPoint: here, withinMiles: 10).limit(10)
///     let query = try Query(nearby)
///
/// Each method of the builder also works as a statement on a `var`, as in the SDK. It holds what was written.
/// ``Query/init(_:)-(ParseQuery)`` reads and checks it.
public struct ParseQuery: Hashable, Sendable {
  /// Which of Parse's two sets of geo query rules to follow.
  public struct Rules: Hashable, Sendable, LosslessStringConvertible {
    let keepsCaveats: Bool

    /// The caveats of Parse's guide: near stops at 100 miles unless it states a distance, ±90 and ±180 are
    /// errors, and a query tests only one geo-point field.
    public static var guide: Rules { Rules(keepsCaveats: true) }
    /// What Parse Server does today, which is to enforce none of those.
    public static var server: Rules { Rules(keepsCaveats: false) }

    private init(keepsCaveats: Bool) { self.keepsCaveats = keepsCaveats }

    /// Returns the rules called `guide` or `server`.
    public init?(_ name: String) {
      guard name == "guide" || name == "server" else { return nil }
      keepsCaveats = name == "guide"
    }

    /// `guide` or `server`.
    public var description: String { keepsCaveats ? "guide" : "server" }
  }

  /// The class, which a sub-query and ``path()`` need. A collection that is searched directly does not check it.
  public var className: String?
  /// The constraints, in REST form.
  public var `where`: Document
  /// Keys between commas, each with a minus sign for descending: `-stars,name`.
  public var order = ""
  /// How many results to skip.
  public var skip = 0
  /// The most results to return. Unlike in MongoDB, 0 returns none. Parse Server's default of 100 is not applied.
  public var limit: Int?
  /// The fields to return, beside the id, the timestamps and the permissions. `nil` returns them all.
  public var keys: [String]?
  /// The fields to leave out.
  public var excludeKeys: [String] = []
  /// The pointers to follow. Only a gateway or a server can.
  public var include: [String] = []
  /// Whether to count the matches, beside the documents or, with a limit of 0, alone.
  public var count = false
  /// The types of fields, where known: `["owner": ["type": "Pointer", "targetClass": "_User"]]`.
  public var schema = Document()
  /// The rule set.
  public var rules: Rules

  /// Creates a query from REST constraints. With none, every document matches.
  public init(where constraints: Document = Document(), rules: Rules = .guide) {
    self.where = constraints
    self.rules = rules
  }

  /// Creates a query for every object of a class.
  public init(className: String, rules: Rules = .guide) {
    self.init(rules: rules)
    self.className = className
  }

  /// Reads the object under `parse` in a query document. Nulls are ignored.
  ///
  /// - Throws: `invalid-query` for an unknown key or a value of the wrong type, and `unsupported` for `include`.
  public init(document: Document) throws(QueryError) {
    self.init()
    try document.withPacked { packed throws(QueryError) in
      for (key, value) in packed.fields where value.kind != .null {
        let parameter = Parameter(key, value, in: document)
        switch key {
        case "where": self.where = try parameter.document()
        case "order": order = try parameter.names().joined(separator: ",")
        case "skip": skip = try parameter.wholeNumber()
        case "limit": limit = try parameter.wholeNumber()
        case "keys": keys = try parameter.names()
        case "excludeKeys": excludeKeys = try parameter.names()
        case "count": count = try parameter.flag()
        case "schema": schema = try parameter.document()
        case "rules": rules = try Self.rules(named: parameter.text())
        case "include", "includeAll", "redirectClassNameForKey": throw .needsAnotherClass(key.string.quoted)
        default:
          let known = ["where", "order", "skip", "limit", "keys", "excludeKeys", "count", "schema", "rules"]
          throw parameter.unknown(in: "Parse", known: known)
        }
      }
    }
  }

  /// The object under `parse` in a query document, without keys at their defaults.
  public var document: Document {
    var document = requestParameters
    if self.where.isEmpty { document["where"] = nil }
    if !schema.isEmpty { document.append("schema", .document(schema)) }
    if rules != .guide { document.append("rules", .string(rules.description)) }
    return document
  }

  /// What a server is told: `where`, and each other parameter that is not at its default.
  var requestParameters: Document {
    var parameters: Document = ["where": .document(self.where)]
    if !order.isEmpty { parameters.append("order", .string(order)) }
    if skip != 0 { parameters.append("skip", Value(skip)) }
    if let limit { parameters.append("limit", Value(limit)) }
    if let keys { parameters.append("keys", .string(keys.joined(separator: ","))) }
    if !excludeKeys.isEmpty { parameters.append("excludeKeys", .string(excludeKeys.joined(separator: ","))) }
    if !include.isEmpty { parameters.append("include", .string(include.joined(separator: ","))) }
    if count { parameters.append("count", 1) }
    return parameters
  }

  /// ``document`` as JSON on one line.
  public var json: String { document.json }

  private static func rules(named name: String) throws(QueryError) -> Rules {
    guard let rules = Rules(name) else {
      throw QueryError(.invalidQuery, "'rules' must be guide or server, not \(name.quoted)")
    }
    return rules
  }
}

extension QueryError {
  static func needsAnotherClass(_ construct: String) -> QueryError {
    QueryError(
      .unsupported, "\(construct) needs another class, and a query here sees only one",
      hint:
        "send the request to the gateway, or query the other class first and give $in the ids that it finds")
  }
}

extension Policy {
  private static let rules = [
    "fields", "patterns", "maxLimit", "defaultLimit", "maxDistance", "maxVertices", "maxConditions",
    "require",
  ]

  /// Reads a policy as files and the batch protocol spell it. `maxDistance` is in metres.
  ///
  ///     {"fields": ["name"], "patterns": false, "maxLimit": 100, "require": {"tenant": "acme"}}
  ///
  /// - Throws: `invalid-query` for an unknown, repeated or wrongly typed key, so that a typo never loosens a policy.
  public init(document: Document) throws(QueryError) {
    var seen = Set<String>()
    for key in document.keys {
      guard Self.rules.contains(key) else {
        throw QueryError(
          .invalidQuery, "a policy has no rule \(key.quoted)",
          hint: key.didYouMean(among: Self.rules)
            ?? "the rules are \(Self.rules.joined(separator: ", "))")
      }
      guard seen.insert(key).inserted else {
        throw QueryError(.invalidQuery, "the policy gives \(key.quoted) twice", hint: "keep one")
      }
    }
    func rule<Setting>(_ key: String, _ expected: String, _ read: (Value) -> Setting?) throws(QueryError)
      -> Setting?
    {
      guard let value = document[key] else { return nil }
      guard let setting = read(value) else {
        throw QueryError(
          .invalidQuery, "the policy's \(key) must be \(expected), not \(value.json.abbreviated)")
      }
      return setting
    }
    try self.init(
      fields: rule("fields", "a list of field names", Self.names),
      allowsPatterns: rule("patterns", "true or false", \.boolValue) ?? true,
      maxLimit: rule("maxLimit", "a whole number", \.intValue),
      maxDistance: rule("maxDistance", "a number of metres", \.doubleValue).map(Distance.meters),
      maxVertices: rule("maxVertices", "a whole number", \.intValue),
      maxConditions: rule("maxConditions", "a whole number", \.intValue),
      require: rule("require", "a MongoDB filter", \.documentValue))
    if let count = try rule("defaultLimit", "a whole number", \.intValue) { self = try defaultLimit(count) }
  }

  private static func names(in value: Value) -> [String]? {
    guard let items = value.arrayValue else { return nil }
    let names = items.compactMap(\.stringValue)
    return names.count == items.count ? names : nil
  }
}

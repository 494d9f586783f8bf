// Every constraint is ANDed with the ones before it.
extension ParseQuery {
  // MARK: Values

  /// Keeps the objects whose `key` equals `value`, or is an array that holds it. Null matches a missing key.
  public mutating func whereKey(_ key: String, equalTo value: some ParseValue) {
    let operand = value.parseValue
    add(
      key, operand.needsExplicitEquality || operand.arrayValue != nil ? ["$eq": operand] : operand)
  }

  /// Keeps the objects whose `key` is missing or differs from `value`.
  public mutating func whereKey(_ key: String, notEqualTo value: some ParseValue) {
    add(key, ["$ne": value.parseValue])
  }

  /// Keeps the objects whose `key` is less than `value`.
  public mutating func whereKey(_ key: String, lessThan value: some ParseValue) {
    add(key, ["$lt": value.parseValue])
  }

  /// Keeps the objects whose `key` is at most `value`.
  public mutating func whereKey(_ key: String, lessThanOrEqualTo value: some ParseValue) {
    add(key, ["$lte": value.parseValue])
  }

  /// Keeps the objects whose `key` is greater than `value`.
  public mutating func whereKey(_ key: String, greaterThan value: some ParseValue) {
    add(key, ["$gt": value.parseValue])
  }

  /// Keeps the objects whose `key` is at least `value`.
  public mutating func whereKey(_ key: String, greaterThanOrEqualTo value: some ParseValue) {
    add(key, ["$gte": value.parseValue])
  }

  /// Keeps the objects whose `key` equals one of `values`.
  public mutating func whereKey(_ key: String, containedIn values: [any ParseValue]) {
    add(key, ["$in": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` equals none of `values`.
  public mutating func whereKey(_ key: String, notContainedIn values: [any ParseValue]) {
    add(key, ["$nin": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` holds every one of `values`. An empty list matches nothing.
  public mutating func whereKey(_ key: String, containsAllObjectsIn values: [any ParseValue]) {
    add(key, ["$all": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` holds nothing but `values`. An empty or missing array passes.
  public mutating func whereKey(_ key: String, containedBy values: [any ParseValue]) {
    add(key, ["$containedBy": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` equals one of a set of `values`.
  public mutating func whereKey(_ key: String, containedIn values: Set<some ParseValue>) {
    add(key, ["$in": values.parseValue])
  }

  /// Keeps the objects whose `key` equals none of a set of `values`.
  public mutating func whereKey(_ key: String, notContainedIn values: Set<some ParseValue>) {
    add(key, ["$nin": values.parseValue])
  }

  /// Keeps the objects whose `key` holds every one of a set of `values`.
  public mutating func whereKey(_ key: String, containsAllObjectsIn values: Set<some ParseValue>) {
    add(key, ["$all": values.parseValue])
  }

  /// Keeps the objects whose `key` holds nothing but a set of `values`.
  public mutating func whereKey(_ key: String, containedBy values: Set<some ParseValue>) {
    add(key, ["$containedBy": values.parseValue])
  }

  /// Keeps the objects that have `key`, even as null.
  public mutating func whereKeyExists(_ key: String) {
    add(key, ["$exists": true])
  }

  /// Keeps the objects that lack `key`.
  public mutating func whereKeyDoesNotExist(_ key: String) {
    add(key, ["$exists": false])
  }

  // MARK: Text

  /// Keeps the objects whose `key` matches a PCRE pattern anywhere. `modifiers` are any of `imxs`.
  public mutating func whereKey(_ key: String, matchesRegex pattern: String, modifiers: String = "") {
    var operators: Document = ["$regex": .string(pattern)]
    if !modifiers.isEmpty { operators.append("$options", .string(modifiers)) }
    add(key, .document(operators))
  }

  /// Keeps the objects whose `key` contains `text`, taken literally.
  public mutating func whereKey(_ key: String, contains text: String) {
    whereKey(key, matchesRegex: Self.quoting(text))
  }

  /// Keeps the objects whose `key` starts with `prefix`.
  public mutating func whereKey(_ key: String, hasPrefix prefix: String) {
    whereKey(key, matchesRegex: "^" + Self.quoting(prefix))
  }

  /// Keeps the objects whose `key` ends with `suffix`, or with it and one line break.
  public mutating func whereKey(_ key: String, hasSuffix suffix: String) {
    whereKey(key, matchesRegex: Self.quoting(suffix) + "$")
  }

  /// Keeps the objects whose `key` holds, for each of `prefixes`, a string that starts with it.
  public mutating func whereKey(_ key: String, containsAllStartingWith prefixes: [String]) {
    add(key, ["$all": .array(prefixes.map { ["$regex": .string("^" + Self.quoting($0))] })])
  }

  // MARK: Other classes

  /// Keeps the objects whose pointer at `key` leads to a result of `query`. Only a gateway or a server answers it.
  public mutating func whereKey(_ key: String, matchesQuery query: ParseQuery) {
    add(key, ["$inQuery": query.asSubquery])
  }

  /// Keeps the objects whose pointer at `key` leads to no result of `query`.
  public mutating func whereKey(_ key: String, doesNotMatchQuery query: ParseQuery) {
    add(key, ["$notInQuery": query.asSubquery])
  }

  /// Keeps the objects whose `key` equals `otherKey` of a result of `query`.
  public mutating func whereKey(_ key: String, matchesKey otherKey: String, in query: ParseQuery) {
    add(key, ["$select": ["query": query.asSubquery, "key": .string(otherKey)]])
  }

  /// Keeps the objects whose `key` equals `otherKey` of no result of `query`.
  public mutating func whereKey(_ key: String, doesNotMatchKey otherKey: String, in query: ParseQuery) {
    add(key, ["$dontSelect": ["query": query.asSubquery, "key": .string(otherKey)]])
  }

  // MARK: Building

  /// Adds a constraint by AND, even where an SDK would overwrite an earlier one.
  mutating func add(_ key: String, _ constraint: Value) {
    if let merged = Self.merging(constraint, into: self.where[key]) {
      self.where[key] = merged
    } else {
      self.where["$and"] = .array((self.where["$and"]?.arrayValue ?? []) + [[key: constraint]])
    }
  }

  private var asSubquery: Value {
    var subquery = requestParameters
    subquery["className"] = className.map(Value.string)
    return .document(subquery)
  }

  /// Both constraints in one object, if they are different operators that can share one.
  private static func merging(_ new: Value, into old: Value?) -> Value? {
    guard let old else { return new }
    guard let first = old.documentValue, let second = new.documentValue else { return nil }
    let names = first.keys + second.keys
    guard names.allSatisfy({ $0.hasPrefix("$") && $0 != "$nearSphere" }), Set(names).count == names.count
    else {
      return nil
    }
    return .document(Document((Array(first) + Array(second)).map { ($0.key, $0.value) }))
  }

  /// Literal text as the SDKs put it in a pattern.
  private static func quoting(_ text: String) -> String {
    var (quoted, previous) = (#"\Q"#, Unicode.Scalar?.none)
    for scalar in text.unicodeScalars {
      quoted.unicodeScalars.append(scalar)
      if previous == "\\", scalar == "E" { quoted += #"\\E\Q"# }
      previous = scalar
    }
    return quoted + #"\E"#
  }
}

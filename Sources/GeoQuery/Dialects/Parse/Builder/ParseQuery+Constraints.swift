// Each method returns a new query, and every constraint is ANDed with the ones before it.
extension ParseQuery {
  // MARK: Values

  /// Keeps the objects whose `key` equals `value`, or is an array that holds it. Null matches a missing key.
  public func whereKey(_ key: String, equalTo value: some ParseValue) -> ParseQuery {
    let operand = value.parseValue
    return adding(
      key, operand.needsExplicitEquality || operand.arrayValue != nil ? ["$eq": operand] : operand)
  }

  /// Keeps the objects whose `key` is missing or differs from `value`.
  public func whereKey(_ key: String, notEqualTo value: some ParseValue) -> ParseQuery {
    adding(key, ["$ne": value.parseValue])
  }

  /// Keeps the objects whose `key` is less than `value`.
  public func whereKey(_ key: String, lessThan value: some ParseValue) -> ParseQuery {
    adding(key, ["$lt": value.parseValue])
  }

  /// Keeps the objects whose `key` is at most `value`.
  public func whereKey(_ key: String, lessThanOrEqualTo value: some ParseValue) -> ParseQuery {
    adding(key, ["$lte": value.parseValue])
  }

  /// Keeps the objects whose `key` is greater than `value`.
  public func whereKey(_ key: String, greaterThan value: some ParseValue) -> ParseQuery {
    adding(key, ["$gt": value.parseValue])
  }

  /// Keeps the objects whose `key` is at least `value`.
  public func whereKey(_ key: String, greaterThanOrEqualTo value: some ParseValue) -> ParseQuery {
    adding(key, ["$gte": value.parseValue])
  }

  /// Keeps the objects whose `key` equals one of `values`.
  public func whereKey(_ key: String, containedIn values: [any ParseValue]) -> ParseQuery {
    adding(key, ["$in": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` equals none of `values`.
  public func whereKey(_ key: String, notContainedIn values: [any ParseValue]) -> ParseQuery {
    adding(key, ["$nin": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` holds every one of `values`. An empty list matches nothing.
  public func whereKey(_ key: String, containsAllObjectsIn values: [any ParseValue]) -> ParseQuery {
    adding(key, ["$all": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects whose `key` holds nothing but `values`. An empty or missing array passes.
  public func whereKey(_ key: String, containedBy values: [any ParseValue]) -> ParseQuery {
    adding(key, ["$containedBy": .array(values.map(\.parseValue))])
  }

  /// Keeps the objects that have `key`, even as null.
  public func whereKeyExists(_ key: String) -> ParseQuery {
    adding(key, ["$exists": true])
  }

  /// Keeps the objects that lack `key`.
  public func whereKeyDoesNotExist(_ key: String) -> ParseQuery {
    adding(key, ["$exists": false])
  }

  // MARK: Text

  /// Keeps the objects whose `key` matches a PCRE pattern anywhere. `modifiers` are any of `imxs`.
  public func whereKey(_ key: String, matchesRegex pattern: String, modifiers: String = "") -> ParseQuery {
    var operators: Document = ["$regex": .string(pattern)]
    if !modifiers.isEmpty { operators.append("$options", .string(modifiers)) }
    return adding(key, .document(operators))
  }

  /// Keeps the objects whose `key` contains `text`, taken literally.
  public func whereKey(_ key: String, contains text: String) -> ParseQuery {
    whereKey(key, matchesRegex: Self.quoting(text))
  }

  /// Keeps the objects whose `key` starts with `prefix`.
  public func whereKey(_ key: String, hasPrefix prefix: String) -> ParseQuery {
    whereKey(key, matchesRegex: "^" + Self.quoting(prefix))
  }

  /// Keeps the objects whose `key` ends with `suffix`, or with it and one line break.
  public func whereKey(_ key: String, hasSuffix suffix: String) -> ParseQuery {
    whereKey(key, matchesRegex: Self.quoting(suffix) + "$")
  }

  /// Keeps the objects whose `key` holds, for each of `prefixes`, a string that starts with it.
  public func whereKey(_ key: String, containsAllStartingWith prefixes: [String]) -> ParseQuery {
    adding(key, ["$all": .array(prefixes.map { ["$regex": .string("^" + Self.quoting($0))] })])
  }

  // MARK: Combining

  /// Matches the objects that any of `queries` match. As in the SDKs, their order and paging are not kept.
  public static func or(_ queries: [ParseQuery]) -> ParseQuery {
    combining(queries, with: "$or")
  }

  /// Matches the objects that all of `queries` match. As in the SDKs, their order and paging are not kept.
  public static func and(_ queries: [ParseQuery]) -> ParseQuery {
    combining(queries, with: "$and")
  }

  /// Matches the objects that none of `queries` match. As in the SDKs, their order and paging are not kept.
  public static func nor(_ queries: [ParseQuery]) -> ParseQuery {
    combining(queries, with: "$nor")
  }

  // MARK: Results

  /// Sorts by `key`, smallest first, in place of any earlier order and of near's.
  public func order(byAscending key: String) -> ParseQuery {
    changing { $0.order = key }
  }

  /// Sorts by `key`, largest first, in place of any earlier order and of near's.
  public func order(byDescending key: String) -> ParseQuery {
    changing { $0.order = "-" + key }
  }

  /// Breaks ties by `key`, smallest first.
  public func addAscendingOrder(_ key: String) -> ParseQuery {
    changing { $0.order += (order.isEmpty ? "" : ",") + key }
  }

  /// Breaks ties by `key`, largest first.
  public func addDescendingOrder(_ key: String) -> ParseQuery {
    addAscendingOrder("-" + key)
  }

  /// Skips the first `count` results.
  public func skip(_ count: Int) -> ParseQuery {
    changing { $0.skip = count }
  }

  /// Returns at most `count` results. 0 returns none.
  public func limit(_ count: Int) -> ParseQuery {
    changing { $0.limit = count }
  }

  /// Returns only `keys` and any selected before, beside the id, the timestamps and the permissions.
  public func selectKeys(_ keys: [String]) -> ParseQuery {
    changing { $0.keys = (self.keys ?? []) + keys }
  }

  /// Leaves `keys` out of the results.
  public func excludeKeys(_ keys: [String]) -> ParseQuery {
    changing { $0.excludeKeys += keys }
  }

  /// Asks for the number of matches beside the results.
  public func withCount() -> ParseQuery {
    changing { $0.count = true }
  }

  // MARK: Building

  private func changing(_ change: (inout ParseQuery) -> Void) -> ParseQuery {
    var copy = self
    change(&copy)
    return copy
  }

  /// Adds a constraint by AND, even where an SDK would overwrite an earlier one.
  func adding(_ key: String, _ constraint: Value) -> ParseQuery {
    changing { query in
      if let merged = Self.merging(constraint, into: query.where[key]) {
        query.where[key] = merged
      } else {
        query.where["$and"] = .array((query.where["$and"]?.arrayValue ?? []) + [[key: constraint]])
      }
    }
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

  private static func combining(_ queries: [ParseQuery], with name: String) -> ParseQuery {
    var combined = ParseQuery(where: [name: .array(queries.map { .document($0.where) })])
    if !queries.isEmpty, queries.allSatisfy({ $0.rules == .server }) { combined.rules = .server }
    for (key, type) in queries.flatMap(\.schema) { combined.schema[key] = type }
    return combined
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

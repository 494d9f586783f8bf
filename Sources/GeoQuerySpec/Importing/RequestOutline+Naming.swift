import GeoQuery

extension RequestOutline {
  /// What the request asks, such as `find Cafe where location near, stars >=; include owner; as a user`.
  /// It holds no value of the filter.
  var name: String {
    let collection = route?.collection ?? ""
    var subject =
      switch route?.action {
      case .get(let id): "get \(collection) \(id)"
      case .currentUser: "get the current \(collection == "_Session" ? "session" : "user")"
      case .batch: "batch of \(parameters["requests"]?.arrayValue?.count ?? 0)"
      case .describe: "get \(collection)"
      case .count: "count \(collection)"
      case .distinct:
        text(of: "distinct").map { "distinct \($0) of \(collection)" } ?? "pipeline on \(collection)"
      case .find, nil:
        "\(has("count") ? text(of: "limit") == "0" ? "count" : "find and count" : "find") \(collection)"
      }
    var phrases: [String] = []
    for phrase in conditions.compactMap(\.phrase) where !phrases.contains(phrase) { phrases.append(phrase) }
    if !phrases.isEmpty { subject += " where " + phrases.joined(separator: ", ").abbreviated }
    let details = ["include", "order", "sort", "keys", "excludeKeys", "fields", "skip", "limit"].compactMap {
      key in
      text(of: key).flatMap { $0.isEmpty || $0 == "0" ? nil : "\(key) \($0.abbreviated)" }
    }
    let caller = isMaster ? ["as master"] : isSignedIn ? ["as a user"] : []
    return ([subject] + (has("includeAll") ? ["include all"] : []) + details + caller).joined(separator: "; ")
  }

  /// What requests have in common that differ only in their values: ids, operands and limits.
  var shape: Value {
    var action = route?.action
    if case .get = action { action = .get(id: "") }
    let parts = parameters.filter { !$0.key.hasPrefix("_") && !$0.key.namesSecret }.map { key, value in
      (key, ["where", "query", "limit", "skip", "requests"].contains(key) ? Self.shape(of: value) : value)
    }
    return [
      .string(route?.collection ?? ""), .string(action.map { "\($0)" } ?? ""),
      Value.document(Document(parts)).canonical,
    ]
  }

  private func text(of key: String) -> String? {
    func text(_ value: Value) -> String {
      value.stringValue ?? value.arrayValue?.map(text).joined(separator: ",")
        ?? value.documentValue?.map { ($0.value.intValue == -1 ? "-" : "") + $0.key }.joined(separator: ",")
        ?? value.json
    }
    return parameters[key].map(text)
  }

  /// The keys without the values. A list is the set of its items' shapes, however long it is.
  private static func shape(of value: Value) -> Value {
    switch value {
    case .document(let fields): .document(Document(fields.map { ($0.key, shape(of: $0.value)) })).canonical
    case .array(let items): .array(Set(items.map(shape(of:))).sorted { $0.order(to: $1) < 0 })
    default: .null
    }
  }
}

extension RequestOutline.Condition {
  /// `nil` for an operator that only modifies another.
  fileprivate var phrase: String? {
    if name == "$options" || name.hasPrefix("$maxDistance") || name == "$minDistance" { return nil }
    let words = [
      "$eq": "=", "$ne": "!=", "$lt": "<", "$lte": "<=", "$gt": ">", "$gte": ">=", "$nin": "not in",
      "$regex": "matches", "$near": "near", "$nearSphere": "near", "$box": "in a box",
      "$polygon": "in a polygon",
      "$centerSphere": "in a circle", "$geoIntersects": "holds a point", "$relatedTo": "in a relation",
    ]
    return [field, words[name] ?? String(name.dropFirst())].filter { !$0.isEmpty }.joined(separator: " ")
  }
}

import GeoQuery

extension ParseReading {
  /// Parts of the names of a user's fields that this server sends to nobody.
  private static let secretWords = ["password", "Password", "_token", "sessionToken", "_auth_data_mfa"]
  /// The stored names, beside those of pointers and logins, that Parse Server knows in a result.
  private static let storedNames = [
    "_acl", "_session_token", "_hashed_password", "_email_verify_token", "_email_verify_token_expires_at",
    "_perishable_token", "_perishable_token_expires_at", "_password_changed_at", "_password_history",
    "_tombstone",
    "_account_lockout_expires_at", "_failed_login_count",
  ]

  /// `{"results": […]}` of a pipeline, for master.
  func aggregateReply(of written: [Document], in className: String) throws -> [UInt8] {
    let parseClass = try aggregatedClass(named: className)
    let stored = try StoredPipeline(written, of: parseClass.schema)
    let pipeline = try store.read(stages: stored.stages)
    let joined = pipeline.joinedNames.map(options.withoutCollectionPrefix)
    for name in joined where !name.hasPrefix("_Join:") { _ = try aggregatedClass(named: name) }
    let readsUsers = className == "_User" || joined.contains("_User")
    let secretsDeclined = Declined("this server sends no internal fields")
    if readsUsers, caller.seesInternalFields || written.contains(where: { Self.isSecret($0.json) }) {
      throw secretsDeclined
    }

    let view = view(of: parseClass)
    var results: [Document] = []
    try store.forEach(in: className, pipeline) { result in
      // Of a user's own fields, the view leaves the secret ones out.
      if readsUsers, result.withPacked({ Self.holdsSecret($0, isUser: className == "_User") }) {
        throw secretsDeclined
      }
      guard results.count < RequestLimits.objects else {
        throw LimitExceeded.work("the pipeline gives more than \(RequestLimits.objects) results; narrow it")
      }
      try store.budget.memory?.grow(by: 2 * Value.document(result).byteCount + 128)
      results.append(try Self.object(from: result, of: parseClass, groupsByPointer: stored.groupsByPointer))
    }
    try requireKnownForm(of: results, in: view)
    var reply = ReplyText(meter: meter)
    reply.json.append(literal: #"{"results":"#)
    try reply.appendList(results) { view.write($0, to: &$1) }
    reply.json.append(UInt8(ascii: "}"))
    return try reply.finished()
  }

  private func aggregatedClass(named name: String) throws -> ParseClass {
    try requireNoTriggers(on: name)
    guard let parseClass = try parseClass(named: name), parseClass.schema.isComplete else {
      throw Declined("a pipeline needs the schema of \(name.quoted)")
    }
    if let reason = parseClass.closedReason(forMaster: true) ?? parseClass.misreading {
      throw Declined(reason)
    }
    return parseClass
  }

  private static func isSecret(_ name: String) -> Bool { secretWords.contains(where: name.contains) }

  private static func holdsSecret(_ value: PackedValue, isUser: Bool) -> Bool {
    guard value.isContainer else { return false }
    return value.kind == .document && !isUser && value.fields.contains { isSecret($0.key.string) }
      || value.elements.contains { holdsSecret($0, isUser: false) }
  }

  /// The result as a stored object that is written as Parse Server writes the result. It has no ACL.
  private static func object(from result: Document, of parseClass: ParseClass, groupsByPointer: Bool) throws
    -> Document
  {
    var object = Document()
    for (key, value) in result where !["_id", "_rperm", "_wperm"].contains(key) {
      let name =
        ["createdAt": "_created_at", "updatedAt": "_updated_at", "lastUsed": "_last_used"][key] ?? key
      guard isKnown(value, under: name, in: parseClass), name == key || result[name] == nil else {
        throw Declined("Parse Server has an answer of its own to such a value under \(key.quoted)")
      }
      object.append(name, value)
    }
    guard var id = result["_id"] else { return object }
    if groupsByPointer, id != .null, id != [:] {
      guard let text = id.stringValue else {
        throw Declined("Parse Server fails on a group's id that is no pointer")
      }
      id =
        text.split(separator: "$", omittingEmptySubsequences: false).dropFirst().first.map {
          .string(String($0))
        } ?? .null
    }
    guard
      id.withPacked({
        ![.objectID, .binary, .decimal, .pattern, .timestamp, .minKey, .maxKey].contains($0.kind)
      })
    else {
      throw Declined("Parse Server has an answer of its own to an _id of this type")
    }
    // To JavaScript, a date is an empty object too.
    object["objectId"] = ["", [], [:]].contains(id) || id.dateValue != nil ? .null : id
    return object
  }

  /// Whether the server writes the value as it would a stored one.
  private static func isKnown(_ value: Value, under name: String, in parseClass: ParseClass) -> Bool {
    if ["_created_at", "_updated_at", "_last_used", "expiresAt"].contains(name) {
      return value.dateValue != nil
    }
    if name.hasPrefix("_p_") {
      guard case .pointer(let target?) = parseClass.schema.type(of: String(name.dropFirst(3))) else {
        return true
      }
      return value == .null || value.stringValue?.hasPrefix(target + "$") == true
    }
    if name.hasPrefix("_") {
      return storedNames.contains(name) || name.hasPrefix("_auth_data_") && parseClass.name == "_User"
    }
    // The server drops any other key that is no name of a field.
    guard ParseSchema.isValidKey(name), name != "authData" || parseClass.name != "_User" else { return false }
    return switch parseClass.schema.type(of: name) {
    case .geoPoint: value.arrayValue.map { $0.count != 2 || $0.allSatisfy { $0.doubleValue != nil } } ?? true
    case .polygon: value.documentValue?["type"] == "Polygon"
    case .bytes: value.stringValue == nil
    default: true
    }
  }
}

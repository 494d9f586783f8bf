import GeoQuery

/// The fields of a class as one caller sees them.
struct ClassView {
  let parseClass: ParseClass
  private let caller: ParseCaller
  /// The fields that the caller may neither test nor sort by, since some objects hide them.
  private let protected: Set<String>
  /// Whether the objects replace pointers, where only master sees a user's logins.
  private let isIncluded: Bool
  /// The writer for objects that neither are nor point to the caller.
  var writer: ParseObjectWriter

  /// What no reply shows of a user. Old servers and exports have these beside `_hashed_password`.
  private static let userSecrets: Set = ["password", "bcryptPassword", "sessionToken"]

  init(_ parseClass: ParseClass, for caller: ParseCaller, isIncluded: Bool = false) {
    self.parseClass = parseClass
    self.caller = caller
    self.isIncluded = isIncluded
    let hidden = Self.fields(of: parseClass, hiddenFrom: caller, pointingFields: [])
    protected = caller.isMaster ? [] : hidden
    writer = ParseObjectWriter(schema: parseClass.schema)
    if !hidden.isEmpty { writer.hidden = NameSet(hidden) }
  }

  private static func fields(
    of parseClass: ParseClass, hiddenFrom caller: ParseCaller, pointingFields: [String]
  )
    -> Set<String>
  {
    var secrets = parseClass.name == "_User" ? userSecrets.union(caller.isMaster ? [] : ["authData"]) : []
    if let stray = parseClass.strayLocation { secrets.insert(stray) }
    guard !caller.isMaster, let permissions = parseClass.permissions else { return secrets }
    return permissions.fields(hiddenFrom: caller, pointingFields: pointingFields).union(secrets)
  }

  /// Fails if a constraint or an order on `key`, which may be dotted, would reveal a protected field.
  func checkUse(ofKey key: String) throws(ParseFailure) {
    guard !protected.isEmpty else { return }
    let root = key.firstPart
    guard protected.contains(root) || protected.contains(ParseSchema.restName(ofStored: root)) else { return }
    throw refusal(toUse: root)
  }

  func refusal(toUse field: String) -> ParseFailure {
    ParseFailure(
      .operationForbidden, "This user is not allowed to query \(field) on class \(parseClass.name)")
  }

  /// Whether `object` is the caller's own `_User`.
  func isCaller(_ object: Document) -> Bool {
    parseClass.name == "_User" && caller.userID.flatMap { object.parseID?.isBytewiseEqual(to: $0) } == true
  }

  /// Calls `body` with the writer for `object`, which hides less if it is the caller or points to them.
  func withWriter<Output>(for object: Document, _ body: (ParseObjectWriter) throws -> Output) rethrows
    -> Output
  {
    guard let hidden = fields(hiddenIn: object) else { return try body(writer) }
    var own = writer
    own.hidden = NameSet(hidden)
    return try body(own)
  }

  func write(_ object: Document, to text: inout ByteBuffer, including inclusion: (any ParseInclusion)? = nil)
  {
    withWriter(for: object) { writer in
      writer.write(object, to: &text, including: inclusion)
    }
  }

  /// `nil` if they are the same as in any other object.
  private func fields(hiddenIn object: Document) -> Set<String>? {
    guard caller.userID != nil else { return nil }
    if isCaller(object) {
      return Self.userSecrets.union(
        [isIncluded ? "authData" : nil, parseClass.strayLocation].compactMap { $0 })
    }
    guard !parseClass.userFields.isEmpty, let user = caller.pointer else { return nil }
    let pointing = parseClass.userFields.filter { field in
      object["_p_" + field] == user.stored
        || object[field]?.arrayValue?.contains { ParsePointer(rest: $0) == user } == true
    }
    return pointing.isEmpty ? nil : Self.fields(of: parseClass, hiddenFrom: caller, pointingFields: pointing)
  }
}

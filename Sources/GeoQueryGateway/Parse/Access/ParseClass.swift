import GeoQuery

/// A class of the app, with its schema and permissions read once.
final class ParseClass: Sendable {
  let name: String
  let schema: ParseSchema
  /// `nil` if they are unknown or cannot be understood, which closes the class to all but master.
  let permissions: ClassPermissions?
  let userFields: [String]
  /// The location that a table's reader made of two columns, if the class has no such field.
  let strayLocation: String?
  /// Why the class is declined, if its objects are not as the old server holds them.
  let misreading: String?
  private let audit: RecordAudit

  /// The classes that every app has, whether or not its schema lists them yet.
  static let system: Set = ["_User", "_Role", "_Session", "_Installation", "_Product"]

  /// The classes that only master reads.
  static let masterOnly: Set = [
    "_PushStatus", "_JobStatus", "_JobSchedule", "_Hooks", "_GlobalConfig", "_Idempotency", "_GraphQLConfig",
    "_Audience",
  ]

  init(
    _ name: String, schema: ParseSchema, permissions: ClassPermissions?, audit: RecordAudit,
    options: Gateway.Options
  ) {
    var (schema, permissions, audit) = (schema, permissions, audit)
    for (field, type) in Self.builtInFields(of: name) { schema.declare(field, as: type) }
    audit.compareColumns(with: schema)
    for (reader, fields) in options.protectedFields[name] ?? [:] {
      permissions?.protectedFields[ExactString(reader), default: []] += fields
    }
    if name == "_User" {
      permissions?.protectedFields["*", default: []] += ["email"] + options.userSensitiveFields
    }
    // A table's location repeats its two columns, and so is protected with either.
    let columns = audit.schema.locationSources.map(\.firstPart)
    let location = columns.isEmpty ? nil : audit.schema.location?.text
    for (reader, fields) in permissions?.protectedFields ?? [:] where fields.contains(where: columns.contains)
    {
      permissions?.protectedFields[reader] = fields + [location].compactMap { $0 }
    }
    strayLocation = location.flatMap { schema.isComplete && schema.type(of: $0) == nil ? $0 : nil }
    misreading = (schema.isComplete ? audit.misreadColumn(under: schema) : nil).map {
      "the column \($0.quoted) of \(name.quoted) lacks the type of its field; export the class as JSON or BSON"
    }
    (self.name, self.schema, self.permissions, self.audit) = (name, schema, permissions, audit)
    userFields = permissions?.userFields ?? []
  }

  private static func builtInFields(of className: String) -> [(String, FieldType)] {
    let common: [(String, FieldType)] = [
      ("objectId", .string), ("createdAt", .date), ("updatedAt", .date),
    ]
    switch className {
    case "_Session": return common + [("user", .pointer(targetClass: "_User")), ("sessionToken", .string)]
    case "_Role":
      return common + [
        ("users", .relation(targetClass: "_User")), ("roles", .relation(targetClass: "_Role")),
      ]
    default: return common
    }
  }

  /// The collection that holds the rows of the relation `key`.
  func joinTable(of key: String) -> String { "_Join:\(key):\(name)" }

  /// Whether the schema allows for a location at a stored path.
  func mayHoldLocations(at path: FieldPath) -> Bool {
    guard schema.isComplete else { return true }
    switch schema.type(of: path.root) {
    case .geoPoint, .polygon, .array, .object, .unknown: return true
    default: return false
    }
  }

  /// Why the class is closed, if its access rules are not known for certain.
  func closedReason(forMaster isMaster: Bool) -> String? {
    let reason = permissions == nil && !isMaster ? "its permissions are unknown, or cannot be applied" : nil
    return (audit.closedReason(forMaster: isMaster) ?? reason).map {
      "the class \(name.quoted) is closed: \($0)"
    }
  }

  /// Fails unless `caller` may read the class at all. `isByID` is for a get or an include.
  func admit(_ caller: ParseCaller, isByID: Bool) throws(ParseFailure) {
    if let reason = closedReason(forMaster: caller.isMaster) {
      throw ParseFailure(.operationForbidden, reason)
    }
    if caller.isMaster { return }
    guard !Self.masterOnly.contains(name), name != "_Installation" || isByID else {
      throw ParseFailure(.operationForbidden, "only the master key may search the class \(name.quoted)")
    }
    if name == "_Session", caller.userID == nil { throw .badToken }
  }

  /// The policy that keeps `caller` to the objects that they may read, or `.nothing`.
  ///
  /// - Throws: code 101 or 119 if the class-level permissions refuse the operation.
  func reach(of caller: ParseCaller, in operation: ClassPermissions.Operation) throws -> Reach {
    guard var policy = caller.acl else { return .objects(nil) }
    switch permissions?.verdict(on: operation, by: caller) ?? .refused {
    case .allowed: break
    case .needsUser: throw ParseFailure(.objectNotFound, "Permission denied, user needs to be authenticated.")
    case .refused:
      throw ParseFailure(.operationForbidden, "Permission denied for action \(operation) on class \(name).")
    case .pointedTo(let fields):
      guard let user = caller.pointer else {
        if operation == .get { throw ParseFailure.notFound }
        return .nothing
      }
      let tests = try fields.map { try Value.document(test(that: $0, pointsTo: user)) }
      policy = policy.combined(with: try Policy(require: ["$or": .array(tests)]))
    }
    if name == "_Session" {
      guard let user = caller.pointer else { return .nothing }
      policy = policy.combined(with: try Policy(require: ["_p_user": user.stored]))
    }
    return .objects(policy)
  }

  enum Reach {
    case nothing
    /// The objects that the policy lets through, or all.
    case objects(Policy?)
  }

  private func test(that field: String, pointsTo user: ParsePointer) throws(ParseFailure) -> Document {
    switch schema.type(of: field) {
    case .pointer: return ["_p_" + field: user.stored]
    case .array, .object: return [field: user.parseValue]
    default:
      throw ParseFailure(
        .operationForbidden, "the class \(name.quoted) has a permission that cannot be applied")
    }
  }
}

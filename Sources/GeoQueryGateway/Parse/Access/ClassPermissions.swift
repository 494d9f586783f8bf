import GeoQuery

/// The class-level permissions of one class, as far as they concern reading.
struct ClassPermissions: Sendable {
  enum Operation: String, CaseIterable {
    case find, get, count
  }

  /// Who may do one operation.
  struct Rule: Sendable {
    /// `*`, user ids and `role:NAME`.
    var granted: Set<ExactString> = []
    var requiresAuthentication = false
    var pointerFields: [String] = []
  }

  /// An operation without a rule is closed to all but `readUserFields`.
  private var rules: [Operation: Rule] = [:]
  private var readUserFields: [String] = []
  /// Lists of fields by `*`, `authenticated`, `role:NAME`, `userField:NAME` or user id.
  var protectedFields: [ExactString: [String]] = [:]

  /// Those of a class that has none.
  static var open: ClassPermissions { ClassPermissions() }

  private init() { for operation in Operation.allCases { rules[operation] = Rule(granted: ["*"]) } }

  /// Reads `class_permissions`. It is `nil` if any part cannot be understood.
  init?(_ written: Value?) {
    guard let written else {
      self = .open
      return
    }
    guard let entries = written.mapping(of: { $0 }) else { return nil }
    for (key, value) in entries {
      if let operation = Operation(rawValue: key) {
        guard let rule = Self.rule(value) else { return nil }
        rules[operation] = rule
      } else if key == "readUserFields" {
        guard let fields = value.list(of: \.stringValue) else { return nil }
        readUserFields = fields
      } else if key == "protectedFields" {
        guard let lists = value.mapping(by: ExactString.init(_:), of: { $0.list(of: \.stringValue) }) else {
          return nil
        }
        protectedFields = lists
      } else if !["create", "update", "delete", "addField", "writeUserFields", "ACL"].contains(key) {
        return nil
      }
    }
  }

  private static func rule(_ written: Value) -> Rule? {
    guard let entries = written.mapping(by: ExactString.init(_:), of: { $0 }) else { return nil }
    var rule = Rule()
    for (key, value) in entries {
      if key == "pointerFields" {
        guard let fields = value.list(of: \.stringValue) else { return nil }
        rule.pointerFields = fields
        continue
      }
      guard let isOn = value.boolValue else { return nil }
      if key == "requiresAuthentication" {
        rule.requiresAuthentication = isOn
      } else if isOn {
        rule.granted.insert(key)
      }
    }
    return rule
  }

  enum Verdict {
    case allowed
    /// Only objects in which one of these fields points to the caller.
    case pointedTo(by: [String])
    case needsUser
    case refused
  }

  func verdict(on operation: Operation, by caller: ParseCaller) -> Verdict {
    let rule = rules[operation] ?? Rule()
    if caller.names.contains(where: rule.granted.contains) { return .allowed }
    if rule.requiresAuthentication, caller.userID == nil { return .needsUser }
    let fields = rule.pointerFields + readUserFields
    return !fields.isEmpty ? .pointedTo(by: fields) : rule.requiresAuthentication ? .allowed : .refused
  }

  /// The fields that are on every list that applies to `caller`.
  ///
  /// - Parameters:
  ///   - caller: Who is reading.
  ///   - pointingFields: The fields of one object that point to the caller, for the lists under `userField:`.
  func fields(hiddenFrom caller: ParseCaller, pointingFields: [String] = []) -> Set<String> {
    guard !protectedFields.isEmpty else { return [] }
    let audiences =
      caller.names + (caller.userID == nil ? [] : ["authenticated"])
      + pointingFields.map { ExactString("userField:" + $0) }
    let lists = audiences.compactMap { protectedFields[$0] }
    return lists.dropFirst().reduce(Set(lists.first ?? [])) { $0.intersection($1) }
  }

  /// The fields that `protectedFields` names after `userField:`.
  var userFields: [String] {
    protectedFields.keys.map(\.text).filter { $0.hasPrefix("userField:") }.map {
      String($0.dropFirst("userField:".count))
    }
  }
}

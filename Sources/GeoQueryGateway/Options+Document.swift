import GeoQuery

extension Gateway.Options {
  /// Reads Parse Server's own JSON options. Those that play no part in a read, such as `port`, are passed over.
  ///
  ///     {"appId": "app", "masterKeyIps": ["10.0.0.0/8"], "protectedFields": {"Cafe": {"*": ["phone"]}}}
  ///
  /// Beside them it takes `kinvey`, `userHeader`, `collectionPermissions` and `policy`.
  ///
  /// - Throws: `invalid-query` for a missing `appId`, or an option that is malformed or cannot be honoured.
  public init(document: Document) throws(QueryError) {
    self.init(applicationID: "")
    try apply(document)
    guard !applicationID.isEmpty else { throw QueryError(.invalidQuery, "the options need an 'appId'") }
  }

  /// Takes over the options that `document` gives, and returns the names of those that have no effect.
  @discardableResult
  package mutating func apply(_ document: Document) throws(QueryError) -> [String] {
    var unused: [String] = []
    for (name, value) in document where value != .null {
      /// The error never quotes the value, which may be a secret.
      func read<Setting>(_ expected: String, _ setting: (Value) -> Setting?) throws(QueryError) -> Setting {
        guard let setting = setting(value) else {
          throw QueryError(.invalidQuery, "the option \(name.quoted) must be \(expected)")
        }
        return setting
      }
      switch name {
      case "apps": unused += try apply(read("a list of one app") { $0.list(of: \.documentValue)?.only })
      case "appId", "applicationId": applicationID = try read("text", \.stringValue)
      case "masterKey", "masterSecret": masterKey = try read("text", \.stringValue)
      case "masterKeyIps":
        masterKeyAddresses = try read("a list of IP addresses or ranges") {
          $0.list { $0.stringValue.flatMap(Gateway.AddressRange.init) }
        }
      case "clientKey", "javascriptKey", "restAPIKey", "dotNetKey":
        clientKeys.append(try read("text", \.stringValue))
      case "publicServerURL": publicServerURL = try read("text", \.stringValue)
      case "mountPath": mountPath = try read("text", \.stringValue)
      case "defaultLimit": defaultLimit = try read("a whole number above zero", \.positiveInteger)
      case "maxLimit": maxLimit = try read("a whole number above zero", \.positiveInteger)
      case "expireInactiveSessions": requiresSessionExpiry = try read("true or false", \.boolValue)
      case "protectedFields":
        let lists = try read(#"lists of fields by class and reader, as in {"Cafe": {"*": ["phone"]}}"#) {
          $0.mapping { $0.mapping { $0.list(of: \.stringValue) } }
        }
        protectedFields.merge(lists) { $0.merging($1, uniquingKeysWith: +) }
      case "userSensitiveFields":
        protectedFields["_User", default: [:]]["*", default: []] += try read("a list of fields") {
          $0.list(of: \.stringValue)
        }
      // Under a prefix, the schema and its permissions would not be found.
      case "collectionPrefix": _ = try read("empty, since it is not supported") { $0 == "" ? true : nil }
      case "policy": policy = try Policy(document: read("an object", \.documentValue))
      case "kinvey": api = try read("true or false", \.boolValue) ? .kinvey : .parse
      case "userHeader": userHeader = try read("text", \.stringValue)
      case "collectionPermissions":
        collectionPermissions = try read("always, grant, entity or never, by collection and role") {
          $0.mapping { $0.mapping { $0.stringValue.flatMap(KinveyAccess.init(rawValue:)) } }
        }
      default: unused.append(name)
      }
    }
    return unused
  }
}

extension Value {
  /// The elements, if this is a list and `element` reads them all.
  func list<Element>(of element: (Value) -> Element?) -> [Element]? {
    guard let items = arrayValue, case let elements = items.compactMap(element) else { return nil }
    return elements.count == items.count ? elements : nil
  }

  /// The fields, if this is an object with no repeated key and `element` reads all its values.
  func mapping<Element>(of element: (Value) -> Element?) -> [String: Element]? {
    guard let fields = documentValue else { return nil }
    var mapping: [String: Element] = [:]
    for (key, value) in fields { mapping[key] = element(value) }
    return mapping.count == fields.count ? mapping : nil
  }

  fileprivate var positiveInteger: Int? { intValue.flatMap { $0 > 0 ? $0 : nil } }
}

extension Array {
  fileprivate var only: Element? { count == 1 ? first : nil }
}

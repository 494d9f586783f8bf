import GeoQuery

extension Gateway.Options {
  /// Reads Parse Server's own JSON options, and then its environment variables, which win.
  ///
  ///     {"appId": "app", "masterKeyIps": ["10.0.0.0/8"], "protectedFields": {"Cafe": {"*": ["phone"]}}}
  ///
  /// Beside them the document takes `triggerClasses`, `public`, `policy`, `policies`, `kinvey`, `userHeader` and
  /// `collectionPermissions`. Options that play no part in a read, such as `port`, are ignored.
  ///
  /// - Throws: `invalid-query` for a missing `appId`, or an option that is unknown, malformed or cannot be honoured.
  public init(document: Document, environment: [String: String] = [:]) throws(QueryError) {
    self.init(applicationID: "")
    try apply(document)
    try apply(environment: environment)
    guard !applicationID.isEmpty else { throw QueryError(.invalidQuery, "the options need an 'appId'") }
    try requireConsistency()
  }

  package mutating func apply(_ document: Document) throws(QueryError) {
    for (name, value) in document where value != .null { try apply(OptionValue(name: name, value: value)) }
  }

  /// Takes over Parse Server's variables. A Kinvey app reads only its key and its secret.
  package mutating func apply(environment: [String: String]) throws(QueryError) {
    // In this order, the variables that Parse Server reads for `appId` and `publicServerURL` win over look-alikes.
    for (variable, text) in environment.sorted(by: { $0.key > $1.key }) where !text.isEmpty {
      do throws(QueryError) {
        let name =
          api == .kinvey
          ? ["PARSE_SERVER_APPLICATION_ID": "appId", "KINVEY_MASTER_SECRET": "masterKey"][variable]
          : try ParseServerOptions.name(ofVariable: variable)
        if let name { try apply(OptionValue(name: name, value: .string(text))) }
      } catch {
        throw error.at(variable)
      }
    }
  }

  /// Fails for an option that would not hide what it is meant to, given the others.
  package func requireConsistency() throws(QueryError) {
    guard !hasCloudCode || triggerClasses != nil else {
      throw QueryError(
        .invalidQuery,
        "the option 'cloud' names code that does not run here, and whose triggers may hide objects",
        hint: "list the classes that have beforeFind or afterFind in 'triggerClasses'"
      ).remedied(by: .triggers)
    }
    let foreign =
      api == .parse
      ? collectionPermissions.isEmpty ? nil : "collectionPermissions"
      : protectedFields.isEmpty ? clientKeys.keys.first?.rawValue : "protectedFields"
    if let foreign {
      throw QueryError(
        .invalidQuery,
        "the option \(foreign.quoted) does not hold in a \(api == .parse ? "Parse" : "Kinvey") app")
    }
  }

  private mutating func apply(_ option: OptionValue) throws(QueryError) {
    switch option.name {
    case "apps":
      let app = try option.read("a list of one app") {
        $0.arrayValue?.count == 1 ? $0.arrayValue?[0].documentValue : nil
      }
      guard app["script"] == nil else {
        throw QueryError(
          .invalidQuery, "the file is PM2's, and not Parse Server's",
          hint: "set the variables of its 'env', or give the config file that it names")
      }
      try apply(app)
    case "appId", "applicationId": applicationID = try option.text()
    case "masterKey", "masterSecret": masterKey = try option.text()
    case "masterKeyIps": masterKeyAddresses = try option.addresses()
    case "readOnlyMasterKey": readOnlyMasterKey = try option.text()
    case "readOnlyMasterKeyIps": readOnlyMasterKeyAddresses = try option.addresses()
    case "maintenanceKey": maintenanceKey = try option.text()
    case "maintenanceKeyIps": maintenanceKeyAddresses = try option.addresses()
    case "publicServerURL": publicServerURL = try option.text()
    case "mountPath": mountPath = try option.text()
    case "collectionPrefix": collectionPrefix = try option.text()
    case "defaultLimit": defaultLimit = try option.count()
    case "maxLimit": maxLimit = try option.count()
    case "allowClientClassCreation": allowsClientClassCreation = try option.flag()
    case "allowOrigin": allowedOrigins = try option.names()
    case "allowHeaders": allowedHeaders = try option.names()
    case "userSensitiveFields": userSensitiveFields = try option.names()
    case "protectedFields":
      protectedFields = try option.json(
        #"lists of fields by class and reader, as in {"Cafe": {"*": ["phone"]}}"#
      ) {
        $0.mapping { $0.mapping { $0.list(of: \.stringValue) } }
      }
    case "cloud": hasCloudCode = option.value != ""
    case "fileKey": hasFileKey = true
    case "filesAdapter": hasFilesAdapter = true
    case "auth":
      customAuthProviders = try option.json("an object", \.documentValue).filter {
        $0.value.stringValue != nil || $0.value.documentValue?["module"] != nil
      }.map(\.key)

    case "triggerClasses": triggerClasses = try option.names()
    case "public": isPublic = try option.flag()
    case "policy": policy = try Policy(document: option.read("an object", \.documentValue))
    case "policies":
      for (name, rules) in try option.read(
        "a policy for each collection", { $0.mapping(of: \.documentValue) })
      {
        do { policies[name] = try Policy(document: rules) } catch {
          throw error.at("the policy of \(name.quoted)")
        }
      }
    case "kinvey": api = try option.flag() ? .kinvey : .parse
    case "userHeader": userHeader = try option.text()
    case "collectionPermissions":
      collectionPermissions = try option.read("always, grant, entity or never, by collection and role") {
        $0.mapping { $0.mapping { $0.stringValue.flatMap(KinveyAccess.init(rawValue:)) } }
      }
    default:
      guard let kind = Gateway.ClientKey(rawValue: option.name) else {
        return try ParseServerOptions.requireNoEffect(of: option)
      }
      clientKeys[kind] = try option.text()
    }
  }
}

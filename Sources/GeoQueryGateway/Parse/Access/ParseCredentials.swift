import GeoQuery

/// What a request says about who sent it.
struct ParseCredentials {
  enum Key {
    case client
    /// The read-only one too.
    case master
    case maintenance
  }

  let key: Key
  let sessionToken: String?
  /// The keys of the body that are no parameters.
  let bodyKeys: Set<String>

  private static let markerKeys: Set = ["_method", "_RevocableSession", "_noBody"]
  private static let credentialKeys = markerKeys.union([
    "_ApplicationId", "_SessionToken", "_MasterKey", "_JavaScriptKey", "_ClientVersion", "_InstallationId",
    "_context",
  ])

  /// Reads the headers and, only if they do not give the right application id, the body.
  ///
  /// - Throws: a status of 403 unless the request is for this app, and from where its keys may come.
  init(_ request: Gateway.Request, body: Document, options: Gateway.Options) throws(ParseFailure) {
    func isAppID(_ text: String?) -> Bool { text?.isBytewiseEqual(to: options.applicationID) == true }
    var masterKey = request.header("X-Parse-Master-Key")
    var token = request.header("X-Parse-Session-Token")
    var javascriptKey: String?
    if let basic = request.basicCredentials, isAppID(basic.name) {
      let label = "javascript-key="
      if basic.secret.hasPrefix(label) {
        javascriptKey = String(basic.secret.dropFirst(label.count))
      } else if !basic.secret.isEmpty {
        masterKey = basic.secret
      }
      bodyKeys = Self.markerKeys
    } else if isAppID(request.header("X-Parse-Application-Id")) {
      bodyKeys = Self.markerKeys
    } else if isAppID(body["_ApplicationId"]?.stringValue) {
      masterKey = body["_MasterKey"]?.stringValue ?? masterKey
      // A token that is no text must fail as a token, and never reach a query.
      if let sent = body["_SessionToken"], sent != .null, sent != "" { token = sent.stringValue ?? sent.json }
      javascriptKey = body["_JavaScriptKey"]?.stringValue ?? ""
      bodyKeys = Self.credentialKeys
    } else {
      throw .unauthorized("the application id is missing or wrong")
    }
    sessionToken = token
    if let stated = request.caller {
      key = stated.isMaster ? .master : .client
      return
    }
    do { key = try Self.key(of: request, sendingAsMaster: masterKey, options: options) } catch {
      throw .unauthorized(error.message)
    }
    guard key == .client, !options.clientKeys.isEmpty else { return }
    let hasKey = options.clientKeys.contains { kind, key in
      ((kind == .javascriptKey ? javascriptKey : nil) ?? request.header(kind.header))?.isBytewiseEqual(
        to: key) == true
    }
    guard hasKey else { throw .unauthorized("a client key is missing or wrong") }
  }

  private static func key(
    of request: Gateway.Request, sendingAsMaster sent: String?, options: Gateway.Options
  )
    throws(MisplacedKey) -> Key
  {
    if options.maintenanceKey != nil,
      try request.presents(
        request.header("X-Parse-Maintenance-Key"), as: options.maintenanceKey,
        from: options.maintenanceKeyAddresses)
    {
      return .maintenance
    }
    if try request.presents(sent, as: options.masterKey, from: options.masterKeyAddresses) { return .master }
    return try request.presents(sent, as: options.readOnlyMasterKey, from: options.readOnlyMasterKeyAddresses)
      ? .master : .client
  }
}

extension Gateway.ClientKey {
  fileprivate var header: String {
    switch self {
    case .clientKey: "X-Parse-Client-Key"
    case .javascriptKey: "X-Parse-Javascript-Key"
    case .restAPIKey: "X-Parse-REST-API-Key"
    case .dotNetKey: "X-Parse-Windows-Key"
    }
  }
}

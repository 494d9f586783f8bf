import GeoQuery

/// What a request says about who sent it.
struct ParseCredentials {
  let isMaster: Bool
  let sessionToken: String?
  /// The keys of the body that are no parameters.
  let bodyKeys: Set<String>

  private static let markerKeys: Set = ["_method", "_RevocableSession", "_noBody"]
  private static let credentialKeys = markerKeys.union([
    "_ApplicationId", "_SessionToken", "_MasterKey", "_JavaScriptKey", "_ClientVersion", "_InstallationId",
    "_context",
  ])
  private static let clientKeyHeaders = [
    "X-Parse-Client-Key", "X-Parse-Javascript-Key", "X-Parse-REST-API-Key", "X-Parse-Windows-Key",
  ]

  /// Reads the headers and, only if they do not give the right application id, the body.
  ///
  /// - Throws: a status of 403 unless the request is for this app, and from where its keys may come.
  init(_ request: Gateway.Request, body: Document, options: Gateway.Options) throws(ParseFailure) {
    var masterKey = request.header("X-Parse-Master-Key")
    var token = request.header("X-Parse-Session-Token")
    var clientKey: String?
    if let basic = request.basicCredentials, basic.name == options.applicationID {
      let label = "javascript-key="
      if basic.secret.hasPrefix(label) {
        clientKey = String(basic.secret.dropFirst(label.count))
      } else if !basic.secret.isEmpty {
        masterKey = basic.secret
      }
      bodyKeys = Self.markerKeys
    } else if request.header("X-Parse-Application-Id") == options.applicationID {
      bodyKeys = Self.markerKeys
    } else if body["_ApplicationId"]?.stringValue == options.applicationID {
      masterKey = body["_MasterKey"]?.stringValue ?? masterKey
      // A token that is no text must fail as a token, and never reach a query.
      if let sent = body["_SessionToken"], sent != .null, sent != "" { token = sent.stringValue ?? sent.json }
      clientKey = body["_JavaScriptKey"]?.stringValue
      bodyKeys = Self.credentialKeys
    } else {
      throw .unauthorized("the application id is missing or wrong")
    }
    sessionToken = token
    isMaster = request.caller?.isMaster ?? options.isMasterKey(masterKey)
    guard request.caller == nil else { return }

    if isMaster, !options.acceptsMasterKey(from: request) {
      throw .unauthorized("the master key is not accepted from this address")
    }
    guard !isMaster, !options.clientKeys.isEmpty else { return }
    let sentKeys = ([clientKey] + Self.clientKeyHeaders.map(request.header)).compactMap { $0 }
    guard sentKeys.contains(where: options.clientKeys.contains) else {
      throw .unauthorized("a client key is missing or wrong")
    }
  }
}

import GeoQuery

/// What a server may refuse before it looks at any data. Two backends that both refuse it have shown nothing.
enum Credential: String {
  case application = "the application's id or keys"
  case session = "the session token"
  case masterKey = "the master key"

  /// `nil` if the reply accepts the credentials, even if it then denies their holder something.
  init?(refusedBy reply: SpecReply, to request: SpecRequest) {
    // A batch has status 200, and an error for each read.
    let batchCodes = reply.body.arrayValue?.compactMap { $0.value(at: "error.code") } ?? []
    switch batchCodes.contains(209) && request.batch != nil ? 209 : reply.code {
    case 209 where request.credential("sessiontoken") != nil: self = .session
    case "InvalidCredentials", "AppNotFound": self = .application
    case 101, 119, 209, "InsufficientCredentials": return nil
    default:
      guard [401, 403, 407].contains(reply.status) else { return nil }
      let words = reply.body.documentValue?["error"]?.stringValue ?? ""
      let needsMaster = words.contains("master key") || words == "Permission denied"
      guard !needsMaster || request.credential("masterkey") != nil else { return nil }
      self = needsMaster ? .masterKey : .application
    }
  }

  var refusal: QueryError {
    QueryError(
      .backend, "the server refuses \(rawValue)",
      hint: "give it a live one; to test the refusal, write the credential out and expect its status")
  }

  /// Whether the request takes it from the environment, and so means it to be good.
  func isVariable(in request: SpecRequest) -> Bool {
    let texts: [String?] =
      switch self {
      case .session: [request.credential("sessiontoken")]
      case .masterKey: [request.credential("masterkey")]
      case .application:
        ["applicationid", "restapikey", "javascriptkey", "clientkey"].map(request.credential) + [
          request.header("authorization")
        ]
      }
    return texts.contains { $0.map { !Variables.names(in: .string($0)).isEmpty } == true }
  }
}

extension RequestCase {
  /// The refusal of the credentials in `reply`, unless the case is there to show it.
  func unwantedRefusal(in reply: SpecReply) -> QueryError? {
    guard let credential = Credential(refusedBy: reply, to: request) else { return nil }
    let isExpected = expected.map { ($0.status ?? 0) >= 400 || $0.code != nil } == true
    return isExpected && !credential.isVariable(in: request) ? nil : credential.refusal
  }
}

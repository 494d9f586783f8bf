import GeoQuery

extension Gateway {
  /// An HTTP request, as the host's framework received it.
  public struct Request: Sendable {
    /// `GET`, `POST` and so on.
    public var method: String
    /// The path and the query, still percent-encoded: `/parse/classes/Cafe?limit=3`.
    public var path: String
    /// The header fields. Names are compared without regard to case.
    public var headers: [(name: String, value: String)]
    /// The body, with any transfer or content encoding undone.
    public var body: [UInt8]
    /// The client's IP address, without a port. With none, the master key is not accepted.
    public var peerAddress: String?
    /// Who is asking, if the host has established that. The request's own keys and tokens then are ignored.
    public var caller: Caller?

    /// Creates a request.
    public init(
      method: String = "GET", path: String, headers: [(name: String, value: String)] = [], body: [UInt8] = [],
      peerAddress: String? = nil, caller: Caller? = nil
    ) {
      self.method = method
      self.path = path
      self.headers = headers
      self.body = body
      self.peerAddress = peerAddress
      self.caller = caller
    }
  }

  /// Who is asking, as the host has established it.
  public struct Caller: Hashable, Sendable {
    let isMaster: Bool
    let userID: String?
    var roles: [String] = []
    var groups: [String] = []

    /// Someone who has not logged in.
    public static var anonymous: Caller { Caller(isMaster: false, userID: nil) }
    /// The holder of the master key, who passes every check.
    public static var master: Caller { Caller(isMaster: true, userID: nil) }

    /// A user, who also has the roles that the data gives them.
    ///
    /// - Parameters:
    ///   - id: The user's id.
    ///   - roles: Further roles: Parse's by name, and Kinvey's by id.
    ///   - groups: The ids of the user's Kinvey groups.
    public static func user(_ id: String, roles: [String] = [], groups: [String] = []) -> Caller {
      Caller(isMaster: false, userID: id, roles: roles, groups: groups)
    }
  }
}

extension Gateway.Request {
  /// Reads a request as specs and the batch protocol spell it. It counts as coming from this machine.
  ///
  /// - Throws: `invalid-query` for an unknown key or a value of the wrong type.
  package init(document: Document) throws(QueryError) {
    func text(_ value: Value?, _ name: String) throws(QueryError) -> String {
      guard let text = value?.stringValue else {
        let found = value.map { ", not \($0.typeDescription)" } ?? ""
        throw QueryError(.invalidQuery, "a request needs text for its \(name)\(found)")
      }
      return text
    }
    self.init(path: try text(document["path"], "path"), peerAddress: "127.0.0.1")
    for (key, value) in document where value != .null {
      switch key {
      case "path": break
      case "method": method = try text(value, key).uppercased()
      case "body": body = Array((value.stringValue ?? value.json).utf8)
      case "headers":
        guard let fields = value.documentValue else {
          throw QueryError(
            .invalidQuery, "a request's headers must be an object, not \(value.typeDescription)")
        }
        for (name, field) in fields {
          let isScalar = field.doubleValue != nil || field.boolValue != nil
          headers.append((name, try isScalar ? field.json : text(field, "header \(name.quoted)")))
        }
      default:
        throw QueryError(
          .invalidQuery, "unknown key \(key.quoted) in a request",
          hint: key.didYouMean(among: ["method", "path", "headers", "body"])
            ?? "the keys are method, path, headers and body")
      }
    }
  }
}

import GeoQuery

extension Gateway {
  /// Whose REST API a gateway speaks. Later versions may add more.
  public struct API: Hashable, Sendable {
    private let name: String

    /// Parse Server's.
    public static var parse: API { API(name: "parse") }
    /// Kinvey's.
    public static var kinvey: API { API(name: "kinvey") }
  }

  /// The keys and settings of an app.
  public struct Options: Sendable {
    /// Whose routes are served.
    public var api = API.parse
    /// Parse's application id, or Kinvey's app key.
    public var applicationID: String
    /// Parse's master key, or Kinvey's master secret. With none, no request can make its caller master.
    public var masterKey: String?
    /// Where the master key may come from.
    public var masterKeyAddresses = AddressRange.loopback
    /// What stands before every route. Kinvey's routes are also served without it.
    public var mountPath = "/parse"
    /// Holds for every caller but master, in every collection.
    public var policy: Policy?
    /// The longest that one request may take, with all its sub-queries and includes.
    public var timeLimit: Duration? = .seconds(10)

    /// Parse: the start of a File's `url`. With none, it is port 1337 of this machine and ``mountPath``.
    public var publicServerURL: String?
    /// Parse: the keys of the client SDKs. If there are any, a request must carry one of them or the master key.
    public var clientKeys: [String] = []
    /// Parse: fields to hide beside those that the schema protects, by class and then by `*`, `authenticated`,
    /// `role:NAME`, `userField:NAME` or user id.
    public var protectedFields: [String: [String: [String]]] = [:]
    /// Parse: the limit of a find that gives none.
    public var defaultLimit = 100
    /// Parse: a larger limit is cut to this.
    public var maxLimit: Int?
    /// Parse: whether a session must have an `expiresAt`. One that has passed is refused either way.
    public var requiresSessionExpiry = true
    /// Parse: the classes that `_SCHEMA` does not define.
    package var classes: [ParseClassDefinition] = []

    /// Kinvey: the header in which a proxy in front names the user. The proxy must drop a client's own.
    public var userHeader: String?
    /// Kinvey: who may read each collection, by role id or `*` for all users. The default is `["*": .grant]`.
    public var collectionPermissions: [String: [String: KinveyAccess]] = [:]

    /// Creates the options of a Parse app, with Parse Server's defaults.
    public init(applicationID: String, masterKey: String? = nil) {
      self.applicationID = applicationID
      self.masterKey = masterKey
    }

    /// Parse: defines classes for data that has no `_SCHEMA`, from its documents or from a reply of `/schemas`.
    ///
    /// - Throws: `invalid-data` for a document that is neither.
    public mutating func defineClasses(_ documents: [Document]) throws(QueryError) {
      classes += try ParseClassDefinition.list(documents)
    }

    /// Whether ``classes`` say who may read, and not only which fields there are.
    package var definesPermissions: Bool { classes.contains { $0.permissions != nil } }

    /// The parts of ``mountPath``.
    package var mount: [String] { mountPath.split(separator: "/").map(String.init) }
  }
}

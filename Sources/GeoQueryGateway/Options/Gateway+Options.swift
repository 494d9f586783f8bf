import GeoQuery

extension Gateway {
  /// The REST API a gateway serves. Later versions may add more.
  public struct API: Hashable, Sendable {
    private let name: String

    /// Parse Server's.
    public static var parse: API { API(name: "parse") }
    /// Kinvey's.
    public static var kinvey: API { API(name: "kinvey") }
  }

  /// A kind of key that Parse's SDKs send, by the name of Parse Server's option.
  public enum ClientKey: String, Hashable, Sendable, CaseIterable {
    case clientKey, javascriptKey, restAPIKey, dotNetKey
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
    /// The prefix of every route. Kinvey's routes are also served without it.
    public var mountPath = "/parse"
    /// The prefix of every collection name in the database.
    public var collectionPrefix = ""
    /// Opens each collection that no schema and no ``collectionPermissions`` covers, subject to object ACLs.
    public var isPublic = false
    /// The classes that have read triggers, or Kinvey's business logic. A request that reads one is declined.
    public var triggerClasses: [String]?
    /// Applies to every caller but master, in every collection.
    public var policy: Policy?
    /// Policies by collection name, applied along with ``policy``.
    public var policies: [String: Policy] = [:]
    /// The origins whose pages may read a reply. Other origins are sent the first.
    public var allowedOrigins = ["*"]
    /// The headers that a page may send, beside those of the SDKs.
    public var allowedHeaders: [String] = []
    /// The longest that one request may take, with all its sub-queries and includes.
    public var timeLimit: Duration? = .seconds(10)
    /// The bytes that all in-flight requests may use together, beside the data and its indexes.
    public var memoryLimit = 384 << 20

    /// Parse: the start of a File's `url`. With none, it is the request's `Host` and ``mountPath``.
    public var publicServerURL: String?
    /// Parse: a key that reads as the master key does.
    public var readOnlyMasterKey: String?
    /// Parse: where the read-only key may come from.
    public var readOnlyMasterKeyAddresses = AddressRange.anywhere
    /// Parse: a key that reads as the master key does, in a header of its own.
    public var maintenanceKey: String?
    /// Parse: where the maintenance key may come from.
    public var maintenanceKeyAddresses = AddressRange.loopback
    /// Parse: the keys of the client SDKs. If there are any, a request needs one of them, or one of master's.
    public var clientKeys: [ClientKey: String] = [:]
    /// Parse: fields to hide beside those that the schema protects, by class and then by `*`, `authenticated`,
    /// `role:NAME`, `userField:NAME` or user id.
    public var protectedFields: [String: [String: [String]]] = [:]
    /// Parse: whether a class that does not exist is empty, and not refused.
    public var allowsClientClassCreation = false
    /// Parse: the limit of a find that gives none.
    public var defaultLimit = 100
    /// Parse: a find that asks for more gets this many.
    public var maxLimit: Int?
    /// Parse: the classes that `_SCHEMA` does not define.
    package var classes: [ParseClassDefinition] = []
    /// Parse: fields of `_User` to hide as `email` is.
    var userSensitiveFields: [String] = []
    /// Parse: what the old server runs or holds that can change a reply.
    var (hasCloudCode, hasFilesAdapter, hasFileKey) = (false, false, false)
    /// Parse: the providers of logins whose adapters are the app's own code.
    var customAuthProviders: [String] = []

    /// Kinvey: the header in which a proxy in front names the user. The proxy must drop a client's own.
    public var userHeader: String?
    /// Kinvey: who may read each collection, by role id or `*` for all users.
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

    /// The policy for all but master in one collection.
    func policy(in collection: String) -> Policy? {
      policies.isEmpty ? policy : Policy.both(policy, policies[collection])
    }

    /// The parts of ``mountPath``.
    package var mount: [String] { mountPath.split(separator: "/").map(String.init) }
  }
}

extension Gateway.Options {
  func withoutCollectionPrefix(_ name: String) -> String {
    name.hasPrefix(collectionPrefix) ? String(name.dropFirst(collectionPrefix.count)) : name
  }
}

/// What is known of a collection: the types of its fields, and where its location is.
///
/// It follows what the user or the data states, and takes the rest from a sample of the documents.
public struct CollectionSchema: Equatable, Sendable {
  /// Where the documents come from, which decides what a geo field means if none of them has it.
  package enum Origin: Sendable {
    /// Every field means itself, as on MongoDB.
    case database
    /// Documents in memory that have no `_id`. A missing `_geoloc` or `location` means their location.
    case values
    /// Any missing geo field means the file's location.
    case file
  }

  package var origin = Origin.database
  /// The header, if the documents are the rows of a table.
  package var columns: [String] = []
  /// The types that the request asked about.
  package var types = FieldTypes()

  /// The field that holds the locations, if that is stated or the request asked.
  package var location: FieldPath?
  /// The columns or keys that a reader made ``location`` from.
  package var locationSources: [String] = []
  /// The minutes, seconds and hemispheres that go with them.
  package var locationQualifiers: [ValuePath] = []
  /// Whether the user named them.
  package var isLocationGiven = false
  /// Why there is no location, where the data seems meant to have one.
  package var locationProblem: QueryError?
  /// Whether a location may be derived from other values, such as keys `lat` and `lng`.
  package var derivesLocations = false
  /// Whether the backend finds the key of a `$geoNear` by itself, from its geo index.
  package var hasLocationIndex = false

  /// The request's geo fields that stand for the location, each with that field.
  var aliases: [FieldAlias] = []
  /// The same for the geo fields of the request's policy.
  var policyAliases: [FieldAlias] = []
  /// The locations that the backend must add to each document for this request.
  package var derived: [DerivedLocation] = []
  /// What the backend must find true of each document, for this request's location to miss none.
  package var audit: LocationAudit?
  /// Whether a document that fails the audit is left out, as the user asked.
  package var skipsInvalidRecords = false
  /// What a reader decided about fields, by their names.
  package var assumptions: [String: FieldAssumption] = [:]
  /// The array whose records are searched, in place of the object that wraps them.
  package var recordsPath: String?

  package init(origin: Origin = .database, derivesLocations: Bool = false) {
    (self.origin, self.derivesLocations) = (origin, derivesLocations)
  }

  /// The field that one of the request's geo fields stands for.
  package func field(meantBy field: FieldPath) -> FieldPath {
    aliases.first { $0.old == field.text }.flatMap { try? FieldPath($0.new) } ?? field
  }
}

/// What one request needs to know of a ``CollectionSchema``.
public struct SchemaRequest: Hashable, Sendable {
  package enum LocationNeed: Sendable {
    case none
    case ifAny
    case required
    /// If no field holds a valid location, one with a usual name will do.
    case evenIfInvalid
  }

  /// The fields that the query reads a location from.
  package var geoFields: [FieldPath]
  /// Whether the data's own location is wanted, because the query names none.
  package var location: LocationNeed
  /// The geo field that the user gave as the data's location, for which no other may stand.
  package var namedLocation: FieldPath?
  /// Whether the location is tested by a flat shape of our making, which would skip lines and areas.
  var needsPoints = false
  /// The fields whose types are wanted.
  var typedFields: [String] = []
  /// Nothing that it hides may decide the schema.
  package var policy: Policy?
  /// It bounds the look at the data, and plays no part in equality.
  package var budget: Budget?

  package init(geoFields: [FieldPath] = [], location: LocationNeed = .none, policy: Policy? = nil) {
    (self.geoFields, self.location, self.policy) = (geoFields, location, policy)
  }

  /// Whether the two ask the same.
  public static func == (a: SchemaRequest, b: SchemaRequest) -> Bool {
    (a.geoFields, a.location, a.typedFields, a.policy) == (b.geoFields, b.location, b.typedFields, b.policy)
      && (a.namedLocation, a.needsPoints) == (b.namedLocation, b.needsPoints)
  }

  /// Hashes what it asks.
  public func hash(into hasher: inout Hasher) {
    hasher.combine(geoFields)
    hasher.combine(typedFields)
    hasher.combine(policy?.requirements)
  }
}

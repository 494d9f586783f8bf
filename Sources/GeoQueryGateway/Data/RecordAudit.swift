import GeoQuery

/// Whether an export holds a collection's objects and their ACLs as the old server stored them.
///
/// An object with no ACL is open to all. So one whose ACL may have been lost or misread closes its collection.
struct RecordAudit: Sendable {
  private let api: Gateway.API
  private let isPublic: Bool
  private var count = 0
  /// Why the records may not be the objects, which closes the collection to master too.
  private var recordDoubt: String?
  private var aclDoubt: String?
  private var lacksACLColumn = false
  /// What the reader of the file knows of the records.
  let schema: CollectionSchema
  /// The types that were read from each column of a table, whose cells do not state theirs.
  private var cellTypes: [String: Set<FieldType>] = [:]

  init(_ options: Gateway.Options, schema: CollectionSchema = CollectionSchema()) {
    (api, isPublic, self.schema) = (options.api, options.isPublic, schema)
  }

  /// Why the collection is closed, if it is. It quotes no data.
  func closedReason(forMaster isMaster: Bool) -> String? {
    let omission = "its table has no column of ACLs; export them too, or give --public if it has none"
    return recordDoubt ?? (isMaster ? nil : lacksACLColumn ? omission : aclDoubt)
  }

  /// A table with every field of its class under its REST name left nothing out, so its objects have no ACLs.
  mutating func compareColumns(with definition: ParseSchema) {
    guard definition.isComplete else { return }
    let isWhole = definition.declaredTypes.allSatisfy { name, type in
      if case .relation = type { true } else { type == .acl || schema.columns.contains(name) }
    }
    if isWhole { lacksACLColumn = false }
  }

  /// A column of a table that was not read as Parse Server stores a field of its type.
  func misreadColumn(under schema: ParseSchema) -> String? {
    cellTypes.filter { column, types in
      switch schema.type(of: ParseSchema.restName(ofStored: column)) {
      case nil, .unknown, .relation: false
      case .file: types != [.string]
      case .array: !types.isSubset(of: [.array, .geoPoint])
      case .object: !types.isSubset(of: [.object, .polygon])
      case let type?: types != [type]
      }
    }.keys.min()
  }

  mutating func add(_ record: Document) {
    count += 1
    let columns = schema.columns
    if count == 1 { lacksACLColumn = !columns.isEmpty && !isPublic && !columns.contains(where: isACLColumn) }
    if !columns.isEmpty, api == .parse {
      for (key, value) in record where value != .null {
        cellTypes[key, default: []].insert(FieldType(guessedFrom: value))
      }
    }
    // A row with coordinates, or a GeoJSON feature, is a record whatever else it has.
    if recordDoubt == nil, record["_id"] ?? record["objectId"] == nil, schema.location == nil {
      recordDoubt = "its record \(count) has no _id or objectId, and so may be no object"
    }
    guard aclDoubt == nil,
      let flaw = strayACL(in: record) ?? (api == .parse ? parseFlaw(in: record) : kinveyFlaw(in: record))
    else { return }
    aclDoubt = "its record \(count) \(flaw); export it as JSON or BSON, with all its fields"
  }

  private func isACLColumn(_ name: String) -> Bool {
    api == .parse
      ? name.hasPrefix("_rperm") || name == "ACL" || name.hasPrefix("ACL.")
      : name == "_acl" || name == "_acl.gr"
  }

  private var aclKey: String { api == .parse ? "_rperm" : "_acl" }

  /// An ACL under a key that is not applied: a repeated one, a part of a column, or the other API's.
  private func strayACL(in fields: Document) -> String? {
    var hasOwn = false
    for (key, value) in fields where value != .null {
      if key == aclKey, !exchange(&hasOwn, with: true) { continue }
      guard key.utf8.first.map("_A ".utf8.contains) == true, case let name = key.drop(while: { $0 == " " })
      else { continue }
      let isREST = name.hasPrefix("ACL") && name.dropFirst(3).first?.isLetter != true
      if isREST || name.hasPrefix("_rperm") || api == .kinvey && name.hasPrefix("_acl") {
        return "has an ACL under a key other than one \(aclKey)"
      }
    }
    return nil
  }

  private func parseFlaw(in fields: Document) -> String? {
    if let readers = fields["_rperm"], readers != .null {
      let isList = readers.arrayValue?.allSatisfy { $0.stringValue != nil } == true
      return isList ? nil : "has an _rperm that is no list of names"
    }
    if fields["_acl"] ?? .null != .null { return "has an _acl but no _rperm" }
    let columns = schema.columns
    guard !columns.contains("_rperm"), !columns.contains("ACL"),
      columns.contains(where: { name in ["_rperm", "_wperm", "_acl", "ACL."].contains(where: name.hasPrefix) }
      )
    else { return nil }
    return "is blank in columns that cannot tell an empty ACL from none"
  }

  private func kinveyFlaw(in fields: Document) -> String? {
    guard let acl = fields["_acl"], acl != .null else { return nil }
    guard let entries = acl.documentValue else { return "has an _acl that is no object" }
    return entries.contains { $0.key == "gr" && $0.value.boolValue == nil && $0.value != .null }
      ? "has an _acl.gr that is neither true nor false" : nil
  }
}

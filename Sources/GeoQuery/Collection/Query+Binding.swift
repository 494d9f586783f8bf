/// Data whose reader names its location, as a table's `location` and a feature's `geometry` are named.
///
/// A geo field that such data lacks stands for that location.
package protocol BindableData {
  /// Whether ``location(meantBy:among:under:)`` can give anything, or fail.
  var namesLocation: Bool { get }

  /// The location that `field` stands for, or `nil` if it stands for itself.
  ///
  /// Only the documents that pass all of `visible` may decide it, and nothing that `policy` hides is made into a location.
  func location(meantBy field: FieldPath, among visible: [FilterNode], under policy: Policy?)
    throws(QueryError) -> FieldPath?
}

extension Query {
  /// The query with its geo fields fitted to `data`, and then under `outer` and any policy that it had.
  ///
  /// The client's fields and the policy's are fitted apart, so nothing that a client writes can move a rule.
  package func bound(to data: some BindableData, under outer: Policy? = nil) throws(QueryError) -> Query {
    var policy = outer?.combined(with: policy) ?? policy
    guard data.namesLocation else { return try outer.map(restricted(by:)) ?? self }
    if let rules = policy {
      policy = try rules.renaming(data.aliases(of: rules.geoFields, under: nil) { _ in [] })
    }
    let aliases = try data.aliases(of: written.geoFields, under: policy) { field in
      // What a hidden field holds must not decide what a name means.
      policy?.allows(field) != false ? policy?.requirements ?? [] : field == .kinveyLocation ? [.never] : nil
    }
    let query = try written.renaming(aliases)
    return try policy.map(query.restricted(by:)) ?? query
  }

  /// The fields that near or a shape reads, and Kinvey's `_geoloc` wherever it stands.
  package var geoFields: [FieldPath] {
    var fields = near.map { [$0.path] } ?? []
    var seen = Set(fields)
    func add(_ path: FieldPath, isSpatial: Bool = false) {
      if isSpatial || path == .kinveyLocation, seen.insert(path).inserted { fields.append(path) }
    }
    root.forEachField { path, conditions in add(path, isSpatial: conditions.contains(where: \.readsLocation))
    }
    for entry in projection?.entries ?? [] { add(entry.path) }
    return fields.filter { (try? FieldPath(strict: $0.text)) != nil }
  }

  /// A query for one document among `visible` that has an object or an array, and so perhaps a location, in `field`.
  package init(presenceOf field: FieldPath, among visible: [FilterNode]) {
    self.init(root: .and(visible + [.field(field, [.type([.object, .array])])]))
    limit = 1
  }
}

extension FieldPath {
  package static var kinveyLocation: FieldPath { FieldPath(literal: "_geoloc") }
}

extension Policy {
  func combined(with other: Policy?) -> Policy { other.map(combined(with:)) ?? self }

  fileprivate var geoFields: [FieldPath] {
    let listed = fields?.paths.filter { $0 == .kinveyLocation } ?? []
    return Query(root: .and(requirements + listed.map { .field($0, [.exists(true)]) })).geoFields
  }
}

extension BindableData {
  package func location(meantBy field: FieldPath, among visible: [FilterNode], under policy: Policy?)
    throws(QueryError) -> FieldPath?
  { nil }

  /// `visible` gives the documents that may decide a field, or `nil` to leave it as it is.
  fileprivate func aliases(
    of fields: [FieldPath], under policy: Policy?, among visible: (FieldPath) -> [FilterNode]?
  )
    throws(QueryError) -> [(old: String, new: String)]
  {
    var aliases: [(old: String, new: String)] = []
    for field in fields {
      guard let visible = visible(field),
        let location = try location(meantBy: field, among: visible, under: policy)
      else {
        continue
      }
      aliases.append((field.text, location.text))
    }
    return aliases
  }
}

extension Condition {
  fileprivate var readsLocation: Bool {
    if case .within = self {
      true
    } else {
      geometry != nil || negatedConditions.contains(where: \.readsLocation)
    }
  }
}

/// A geo index that MongoDB needs for a query, or that would speed it up.
package struct MongoIndex: Hashable, Sendable {
  package enum Kind: String, Sendable {
    case planar = "2d"
    case spherical = "2dsphere"
  }

  package var path: FieldPath
  package var kind: Kind
  /// Whether the server refuses the query without it, as it does near.
  package var isRequired: Bool

  /// `{location: "2dsphere"}`.
  package var keys: Document { [path.text: .string(kind.rawValue)] }

  /// The call that creates it in MongoDB's shell: `db.places.createIndex({"location": "2dsphere"})`.
  package func createCall(collection: String) -> String {
    let isIdentifier =
      collection.utf8.first.map { !$0.isDigit && $0 != UInt8(ascii: "_") } == true
      && collection.utf8.allSatisfy { $0.isDigit || ($0 | 0x20) &- 97 < 26 || $0 == UInt8(ascii: "_") }
    let receiver = isIdentifier ? collection : "getCollection(\(Value.string(collection).json))"
    return "db.\(receiver).createIndex({\(Value.string(path.text).json): \"\(kind.rawValue)\"})"
  }
}

extension Query {
  /// The index without which MongoDB refuses this query.
  package var requiredMongoIndex: MongoIndex? {
    near.map { MongoIndex(path: $0.path, kind: $0.space.indexKind, isRequired: true) }
  }

  /// The required index, then those that would serve the query's shapes.
  package var mongoIndexes: [MongoIndex] {
    var indexes = requiredMongoIndex.map { [$0] } ?? []
    var seen = Set(indexes.map { MongoIndex(path: $0.path, kind: $0.kind, isRequired: false) })
    func collect(_ node: FilterNode) {
      switch node {
      case .field(let path, let conditions):
        for kind in conditions.compactMap(\.space?.indexKind) {
          let index = MongoIndex(path: path, kind: kind, isRequired: false)
          if seen.insert(index).inserted { indexes.append(index) }
        }
      case .and(let nodes, _), .or(let nodes): for node in nodes { collect(node) }
      case .itself, .nearPlace, .expression: break
      case .nor: break  // No index finds what lies outside a shape.
      }
    }
    collect(root)
    return indexes
  }
}

extension Space {
  fileprivate var indexKind: MongoIndex.Kind { self == .sphere ? .spherical : .planar }
}

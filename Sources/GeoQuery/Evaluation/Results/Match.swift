/// One result of a query.
public struct Match: Hashable, Sendable {
  /// The document, after any projection.
  public package(set) var document: Document
  /// How far its nearest location is, for a near query. For MongoDB's flat `$near` it is flat degrees as an angle.
  public let distance: Distance?
  /// The document's place in its source, from 0.
  package let position: Int
  /// Where it lies, if the request asked.
  package var location: ResultLocation?

  package init(document: Document, distance: Distance?, position: Int) {
    self.document = document
    self.distance = distance
    self.position = position
  }
}

extension Document {
  /// What names a result: its `_id`, else its `id`, else its row's number from 1.
  package func id(atPosition position: Int, hidesIDField: Bool = false) -> Value {
    withPacked { $0.storedID(hidesIDField: hidesIDField).map(value(of:)) } ?? Value(position + 1)
  }
}

extension PackedValue {
  @inline(__always)
  func storedID(hidesIDField: @autoclosure () -> Bool) -> PackedValue? {
    self["_id"] ?? (hidesIDField() ? nil : self["id"])
  }
}

// The position counts documents that a policy hides, so it is neither compared nor shown.
extension Match: CustomReflectable {
  /// Returns whether the documents and the distances are equal.
  public static func == (a: Match, b: Match) -> Bool { a.document == b.document && a.distance == b.distance }

  /// Hashes the document.
  public func hash(into hasher: inout Hasher) { hasher.combine(document) }

  /// Shows the document and the distance.
  public var customMirror: Mirror {
    Mirror(self, children: ["document": document, "distance": distance.map { "\($0)" } ?? "nil"])
  }
}

/// Where a result lies, for a writer that needs it even if the projection has left it out.
package final class ResultLocation: Sendable {
  /// `nil` if neither the query nor the data names it.
  package let field: FieldPath?
  /// The document that has the field.
  package let source: Document

  package init(_ field: FieldPath?, in source: Document) {
    self.field = field
    self.source = source
  }
}

/// A matching row, ordered nearest first and then by position.
struct Hit: Comparable {
  var distance: Double
  var row: Int
  /// Its position among a spatial index's points, if known.
  var place = nowhere

  static var nowhere: UInt32 { .max }

  @inline(__always)
  static func < (a: Hit, b: Hit) -> Bool {
    a.distance < b.distance || (a.distance == b.distance && a.row < b.row)
  }
}

import GeoQuery

/// Finds the documents of a file that a MongoDB `2dsphere` index would refuse.
package struct LocationCheck {
  package struct Refusal: Sendable, CustomStringConvertible {
    package let file: String
    package let line: Int
    /// `_id`, else `id`, else the row's number from 1.
    package let id: Value
    package let reason: String

    /// `file:line: id: reason`, safe to print on a terminal.
    package var description: String {
      "\(file):\(line): \(id.json.abbreviated): \(reason)".escapingControlCharacters
    }
  }

  private let file: DataFile
  private let path: FieldPath

  /// Without `field`, it is the one that holds the file's locations.
  package init(_ file: DataFile, field: String? = nil) throws(QueryError) {
    // A file without a good location is most in need of a check.
    (self.file, path) = try file.requireLocation(field.map(FieldPath.init(strict:)), evenIfInvalid: true)
  }

  /// The field that is checked.
  package var field: String { path.text }

  /// Calls `body` with each refusal in the file's order.
  package func run(
    progress: ((ReadProgress) -> Void)? = nil, _ body: (Refusal) throws -> Void
  ) throws -> (documentCount: Int, warnings: [QueryWarning]) {
    let task = CheckTask(path)
    var (count, advisor) = (0, task.advisor)
    var failure: (any Error)?
    let warnings = try file.lenient.scan(task, progress: progress) { block in
      count += block.documentCount
      advisor.merge(block.report)
      for (document, row) in zip(block.documents, block.rows) where failure == nil {
        let id = document.id(atPosition: row.position)
        guard let reason = document.withPacked(task.judge.reason) else { continue }
        do { try body(Refusal(file: file.name, line: row.line, id: id, reason: reason)) } catch {
          failure = error
        }
      }
      return failure == nil
    }
    if let failure { throw failure }
    return (count, warnings + advisor.warnings)
  }
}

private struct CheckTask: RecordTask {
  let judge: LocationValidator
  let keys: [String]
  /// It notices a field that no document has, and objects that read `{lat, lng}`.
  private(set) var advisor: StreamAdvisor

  init(_ field: FieldPath) {
    (judge, keys) = (LocationValidator(field), [field.root])
    advisor = StreamAdvisor(
      for: Query(root: .field(field, [.within(.disc(center: .init(x: 0, y: 0), radius: 0))])))
  }

  var wantsWholeDocument: Bool { advisor.wantsWholeDocuments }
  var wantsLines: Bool { true }
  var readsLocations: Bool { true }

  mutating func select(_ document: PackedValue) -> Double? {
    advisor.observe(document, matched: true)
    return judge.reason(toRefuse: document) == nil ? nil : 0
  }

  func finishBlock() -> StreamAdvisor { advisor }
}

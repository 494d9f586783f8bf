import GeoQuery
import Synchronization

/// What has been learnt of a data file since it was opened. The copies of a ``DataFile`` share it.
final class Findings: Sendable {
  /// A value that is worked out when it is first needed. Two threads may both do so.
  final class Slot<Value: Sendable>: Sendable {
    private let stored = Mutex<Value?>(nil)

    var value: Value? {
      get { stored.withLock { $0 } }
      set { stored.withLock { $0 = newValue } }
    }

    func value<Failure>(orElse find: () throws(Failure) -> Value) throws(Failure) -> Value {
      if let value { return value }
      let found = try find()
      value = found
      return found
    }
  }

  /// A table once all of its rows have been seen.
  let settled: Slot<TableLayout>
  /// The file as it was opened again after a change.
  let successor = Slot<DataFile>()
  let firstDocuments: Slot<(documents: [Document], areAll: Bool)>
  /// What the first objects of a Parse export state.
  let parseTypes = Slot<FieldTypes>()
  let schemas = Cache<SchemaRequest, CollectionSchema>(capacity: 100)
  /// The file as the records of each array in its first object.
  let records = Cache<String, DataFile?>(capacity: 100)

  /// `other` is that of the same file, read with other derived locations.
  init(keeping other: Findings? = nil) {
    (settled, firstDocuments) = (other?.settled ?? Slot(), other?.firstDocuments ?? Slot())
  }
}

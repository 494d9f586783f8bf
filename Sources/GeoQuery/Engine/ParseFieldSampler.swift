/// A backend that reads data files, some of which may be pipes.
package protocol PreviewingBackend {
  /// The same data, where reading does not use it up: each file, or the start of each pipe.
  func previewing() throws(QueryError) -> any SearchBackend

  /// Whether the data is a table from Parse Dashboard, in which a pointer is a bare id.
  var storesPointersAsIDs: Bool { get }
}

/// Learns whether a Parse field is a pointer or an array from the first document that has it.
///
/// A field of a class has one type, so that document is enough, and it is usually the first of all. Nothing that the
/// policy hides is looked at.
struct ParseFieldSampler {
  private let backend: any SearchBackend
  private let policy: Policy?
  private let budget: Budget
  private var storesPointersAsIDs = false
  private var memory: ParseFieldMemory?

  /// `nil` if a look at the data could use it up.
  init?(_ backend: any SearchBackend, policy: Policy?, budget: Budget) throws(QueryError) {
    (self.policy, self.budget) = (policy, budget)
    if let collection = backend as? LocalCollection {
      self.backend = backend
      storesPointersAsIDs =
        collection.rowCount > 0 && collection.document(atRow: 0)?.origin?.storesPointersAsIDs == true
      memory = policy?.hidesData == true ? nil : collection.parseFields
    } else if let files = backend as? any PreviewingBackend {
      (self.backend, storesPointersAsIDs) = (try files.previewing(), files.storesPointersAsIDs)
    } else if backend is any SharedSearchBackend {
      self.backend = backend
    } else {
      return nil
    }
  }

  /// Adds the types of the fields that `query` names, where `schema` is silent.
  func teach(_ schema: inout ParseSchema, about query: ParseQuery) throws(QueryError) {
    schema.storesPointersAsIDs = storesPointersAsIDs
    guard !schema.isComplete else { return }
    var open = query.untypedKeys.filter { $0.withBytes(ParseSchema.isValidKey) && schema.type(of: $0) == nil }
    open.removeAll { name in
      guard let type = memory?[name] else { return false }
      schema.learntTypes[name] = type
      return true
    }
    // The policy is about to refuse a query on so many fields, and must do so before any costly work.
    guard open.count <= 64 || policy?.maxConditions == nil else { return }
    while !open.isEmpty, let holder = try firstDocument(holdingAnyOf: open) {
      let before = open.count
      open.removeAll { name in
        guard let type = type(of: name, in: holder) else { return false }
        schema.learntTypes[name] = type
        memory?[name] = type
        return true
      }
      if open.count == before { return }
    }
    for name in open { memory?[name] = .unknown }
  }

  private func visiblePaths(of name: String) -> [FieldPath] {
    ["_p_" + name, name].compactMap { try? FieldPath($0) }.filter { policy?.allows($0) != false }
  }

  private func firstDocument(holdingAnyOf names: [String]) throws(QueryError) -> Document? {
    let tests = names.flatMap(visiblePaths).map { FilterNode.field($0, [.noneOf([.value(.null)])]) }
    guard !tests.isEmpty else { return nil }
    var request = QueryRequest(try Query(root: .or(tests)).limit(1))
    (request.raisesWarnings, request.budget, request.policy) = (false, budget, policy?.requirementsAlone)
    return try QueryEngine().search(for: request, on: backend).reply().matches.first?.document
  }

  /// `nil` if the document lacks the field.
  private func type(of name: String, in document: Document) -> ParseFieldType? {
    for path in visiblePaths(of: name) {
      guard let value = document[path.text], value != .null else { continue }
      if path.text != name { return .pointer(targetClass: ParsePointer(stored: value)?.className) }
      // A list that starts with a number or a list may be a location, however odd.
      guard let list = value.arrayValue else { return .unknown }
      return list.first?.doubleValue == nil && list.first?.arrayValue == nil ? .array : .unknown
    }
    return nil
  }
}

extension Query {
  /// The query for the documents of models, with each operand in the form in which they store its field.
  ///
  /// - Parameter documents: The first of them, as ``Document/withQueryableLocations``.
  /// - Throws: `unsupported` for a date, on text that cannot be compared as dates are.
  func inStoredForms(of documents: some Sequence<Document>) throws(QueryError) -> Query {
    // Models written for Parse's SDKs have the REST names, where a Parse query has the stored ones.
    let keys = Array(documents.prefix(1)).flatMap(\.keys)
    let names = ParseSchema.storageNames.filter { keys.contains($0.key) && !keys.contains($0.value) }
    let sample = documents.firstValue(at:)
    var query = try renaming(names.map { FieldAlias(old: $0.value, new: $0.key) }).written
    if case let filter = try query.filter.inStoredForms(under: nil, sample: sample), filter != query.filter {
      query.filter = filter
    }
    guard var policy else { return query }
    policy.requirements = try policy.requirements.map { node throws(QueryError) in
      try Filter(root: node).inStoredForms(under: nil, sample: sample).root()
    }
    return try query.restricted(by: policy)
  }
}

extension Sequence<Document> {
  /// The first value at `path` that shows its form.
  func firstValue(at path: FieldPath) -> Value? {
    let compiled = CompiledPath(path)
    for document in self {
      let values = document.withPacked { compiled.values(in: $0).map(Value.init(copying:)) }
      if let value = values.first(where: { $0 != .null && $0 != [] }) { return value }
    }
    return nil
  }
}

extension Filter {
  /// `array` is the path of the list whose elements the filter tests.
  fileprivate func inStoredForms(under array: FieldPath?, sample: (FieldPath) -> Value?) throws(QueryError)
    -> Filter
  {
    try rewriting { node throws(QueryError) in
      let (path, condition): (FieldPath?, Condition)
      switch node {
      case .field(let field, let test): (path, condition) = (field, test)
      case .itself(let test): (path, condition) = (nil, test)
      default: return nil
      }
      let whole = try FieldPath([array, path].compactMap(\.?.text).joined(separator: "."))
      switch condition {
      case .element(let test):
        return Filter(.element(try test.inStoredForms(under: whole, sample: sample)), at: path)
      case .compare(let comparison, let operand):
        return try StoredField(path: path, sample: sample(whole)).test(comparison, operand)
      case .oneOf(let operands):
        return try StoredField(path: path, sample: sample(whole)).test(oneOf: operands)
      default: return nil
      }
    }
  }
}

/// A field, and a value that shows its form. A test is `nil` where it can stay as it was written.
private struct StoredField {
  let path: FieldPath?
  let sample: Value?

  func test(_ comparison: Comparison, _ operand: Value) throws(QueryError) -> Filter? {
    guard comparison.isOrdering else {
      return try test(oneOf: [operand]).map { comparison == .equal ? $0 : !$0 }
    }
    guard let (text, wholeSecond, isWhole) = try dateTexts(of: operand) else {
      return converted(operand).map { Filter(.compare(comparison, $0), at: path) }
    }
    // As text, a whole second sorts after its fractions, so it is decided apart.
    let isLess = comparison == .less || comparison == .lessOrEqual
    let passes = isWhole ? comparison == .lessOrEqual || comparison == .greaterOrEqual : isLess
    let rest = Filter(.compare(comparison, text), at: path)
    guard path != nil else { return rest }
    return passes
      ? rest || Filter(.compare(.equal, wholeSecond), at: path)
      : rest && Filter(.compare(.notEqual, wholeSecond), at: path)
  }

  /// Each operand stays beside its other forms, since a field may hold several.
  func test(oneOf operands: [Value]) throws(QueryError) -> Filter? {
    var (others, places) = ([Value](), [Filter]())
    for operand in operands {
      if let (text, wholeSecond, isWhole) = try dateTexts(of: operand) {
        others += isWhole ? [text, wholeSecond] : [text]
      } else if let point = operand.pair, path != nil, sample?.documentValue != nil {
        places.append(Filter(.within(.box(point, point)), at: path))
      } else if let other = converted(operand) {
        others.append(other)
      }
    }
    guard !others.isEmpty || !places.isEmpty else { return nil }
    let values = Filter(.oneOf(operands + others), at: path)
    return places.isEmpty ? values : .any([values] + places)
  }

  private func converted(_ operand: Value) -> Value? {
    let isList = operand.arrayValue != nil
    let form = isList ? sample : sample?.arrayValue?.first ?? sample
    let stored = form.map(operand.inForm(of:)) ?? operand
    let searched = (["": stored] as Document).withQueryableLocations?[""] ?? stored
    return searched == operand ? nil : searched
  }

  /// Where the field holds dates as text: that of the operand, and that of its second without a fraction.
  private func dateTexts(of operand: Value) throws(QueryError) -> (Value, Value, isWhole: Bool)? {
    let date: Int64? = if case .date(let milliseconds) = operand { milliseconds } else { nil }
    guard let instant = date ?? operand.kinveyDate, let text = ISODate.text(from: instant),
      let form = (sample?.arrayValue?.first ?? sample)?.stringValue, ISODate.milliseconds(from: form) != nil
    else { return nil }
    guard form.hasSuffix("Z"), [20, 24].contains(form.utf8.count) else {
      guard date != nil else { return nil }
      throw QueryError(
        .unsupported, "dates such as \(form.quoted) are text, which cannot be compared with a date",
        hint: "compare with text, or make the collection from its models: ModelCollection(collection.models)")
    }
    return (.string(text), .string(text.dropLast(5) + "Z"), instant % 1000 == 0)
  }
}

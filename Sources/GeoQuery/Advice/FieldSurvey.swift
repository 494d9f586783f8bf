/// Looks through documents until each ``SurveyQuestion`` is answered, and turns the answers into warnings.
///
/// It learns nothing from a document that the policy's `require` hides, or from a field outside its `fields`.
struct FieldSurvey: Sendable {
  /// The most warnings of one kind that are reported.
  private static var reportCapacity: Int { 5 }

  /// One question, with what the documents so far have shown.
  private struct Inquiry: Sendable {
    let question: SurveyQuestion
    let parts: [[UInt8]]
    let path: CompiledPath
    let isNamedLatitudeFirst: Bool
    var evidence = Evidence()
  }

  private struct Evidence: Equatable {
    /// Whether a document had what the question looks for.
    var isFound = false
    var types = ValueTypes()
    var flaw: LocationFlaw?

    mutating func add(_ other: Evidence) {
      isFound = isFound || other.isFound
      types.formUnion(other.types)
      if let theirs = other.flaw { flaw = min(flaw ?? theirs, theirs) }
    }
  }

  private var inquiries: [Inquiry]
  /// The positions of the inquiries that a further document could change.
  private var open: [Int]
  private var names: FieldNames
  /// `nil` if it does not compile, and then no document is visible.
  private let requirement: PreparedQuery?

  init(_ questions: [SurveyQuestion], policy: Policy?) {
    inquiries = questions.map { question in
      Inquiry(
        question: question, parts: question.path.parts.map { Array($0.utf8) },
        path: CompiledPath(question.path),
        isNamedLatitudeFirst: question.topic == .order && question.path.namesStoredLatitudeFirst)
    }
    open = Array(inquiries.indices)
    names = FieldNames(allowed: policy?.fields)
    requirement = try? PreparedQuery(Query(root: .and(policy?.requirements ?? [])))
    updateSampling()
  }

  /// Whether no further document can change the warnings.
  var isSettled: Bool { open.isEmpty }

  /// Whether the keys of the next document could still be needed for a suggestion.
  private(set) var isSampling = false

  @inline(__always)
  mutating func observe(_ document: PackedValue) {
    if isSampling, isVisible(document) {
      names.add(document)
      updateSampling()
    }
    for position in open.indices.reversed() {
      let index = open[position]
      let evidence = Self.evidence(for: inquiries[index], in: document)
      if evidence != inquiries[index].evidence, isVisible(document) { record(evidence, at: index) }
    }
  }

  /// Drops the questions that matter only when nothing matches.
  mutating func noteMatch() {
    for index in open {
      if case .types = inquiries[index].question.topic { record(Evidence(isFound: true), at: index) }
    }
  }

  /// Adds what a copy of this survey found in other documents. The copy's fields may go by other names.
  mutating func merge(_ other: FieldSurvey) {
    names.merge(other.names)
    for index in open {
      let same = other.inquiries.first { $0.question == inquiries[index].question }
      record(same?.evidence ?? Evidence(isFound: inquiries[index].question.topic != .order), at: index)
    }
  }

  private mutating func record(_ evidence: Evidence, at index: Int) {
    inquiries[index].evidence.add(evidence)
    if evidence.isFound { open.removeAll { $0 == index } }
    updateSampling()
  }

  private mutating func updateSampling() {
    isSampling = names.wantsMore && open.contains { inquiries[$0].question.isAboutPresence }
  }

  private func isVisible(_ document: PackedValue) -> Bool {
    (try? requirement?.distance(ifMatching: document)) != nil
  }

  /// What is known once `document` has been looked at too.
  @inline(__always)
  private static func evidence(for inquiry: Inquiry, in document: PackedValue) -> Evidence {
    var evidence = inquiry.evidence
    switch inquiry.question.topic {
    case .order:
      evidence.isFound = inquiry.path.hasEnd(in: document) { end, _ in
        guard let end, let point = end.kind == .array ? end.firstElement : end else { return false }
        return point.hasLatitudeKeyFirst
          || inquiry.isNamedLatitudeFirst && (point.firstElement ?? point).isNumber
      }
    case .presence: evidence.isFound = document.has(inquiry.parts) { _ in true }
    case .location(let isOnSphere):
      let isFound = document.has(inquiry.parts) { value in
        guard let flaw = LocationFlaw(value, isOnSphere: isOnSphere) else { return true }
        evidence.add(Evidence(flaw: flaw))
        return false
      }
      evidence.isFound = isFound
    case .types(let wanted):
      _ = document.has(inquiry.parts) { value in
        evidence.types.formUnion(ValueTypes(in: value))
        return false
      }
      evidence.isFound = !evidence.types.isDisjoint(with: wanted)
    }
    return evidence
  }

  /// The warnings, if every document has been observed. With no documents at all, no field is unknown.
  var warnings: [QueryWarning] { Self.warnings(for: inquiries, warning(for:)) }

  /// The answers to `questions`, with only the first few of each kind.
  static func warnings<Question>(for questions: [Question], _ answer: (Question) -> QueryWarning?)
    -> [QueryWarning]
  {
    var warnings: [QueryWarning] = []
    for question in questions {
      guard let warning = answer(question), !warnings.contains(warning),
        warnings.count(where: { $0.code == warning.code }) < reportCapacity
      else { continue }
      warnings.append(warning)
    }
    return warnings
  }

  private func warning(for inquiry: Inquiry) -> QueryWarning? {
    let (path, evidence) = (inquiry.question.path, inquiry.evidence)
    switch inquiry.question.topic {
    case .order:
      return evidence.isFound ? .latitudeFirst(at: path) : nil
    case _ where evidence.isFound: return nil
    case .presence(let isLocation): return names.unknownField(path, isLocation: isLocation)
    case .location: return evidence.flaw?.warning(at: path)
    case .types(let given):
      return evidence.types.isEmpty ? nil : .typeMismatch(at: path, stored: evidence.types, given: given)
    }
  }
}

extension QueryWarning {
  static func latitudeFirst(at path: FieldPath) -> QueryWarning {
    let cause =
      path.namesStoredLatitudeFirst
      ? "is named as if it held the latitude first, but"
      : "holds objects that read {lat, lng} or {y, x}, but key names are ignored and"
    return QueryWarning(
      .swappedCoordinates,
      "\(path.text.quoted) \(cause) the first number is the longitude; store [longitude, latitude], or a "
        + "GeoJSON Point", fieldNames: [path.text])
  }
}

extension FieldPath {
  /// A file's reader makes `start_latlng_location` from the text in `start_latlng`, with the longitude first.
  var namesStoredLatitudeFirst: Bool { !text.hasSuffix("_location") && namesLatitudeFirst }
}

extension PackedValue {
  /// Whether a value at the path from `parts[index]` on, through arrays, passes `test`.
  fileprivate func has(_ parts: [[UInt8]], from index: Int = 0, where test: (PackedValue) -> Bool) -> Bool {
    guard index < parts.count else { return test(self) }
    if kind == .array {
      let isPosition = parts[index].allSatisfy(\.isDigit)
      return elements.contains {
        $0.has(parts, from: index, where: test)
          || isPosition && $0.kind == .document
            && $0.has(parts, from: index + 1, where: test)
      }
    }
    return parts[index].withUnsafeBufferPointer { self[bytes: $0] }?.has(parts, from: index + 1, where: test)
      == true
  }
}

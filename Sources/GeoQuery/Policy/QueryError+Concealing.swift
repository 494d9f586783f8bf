extension QueryError {
  /// The same error with a stored value under it. A reader's messages hold names, and values stand only here.
  package func showing(_ value: String) -> QueryError {
    var error = self
    (error.source, error.span) = (value.abbreviated, 0..<value.abbreviated.utf8.count)
    return error
  }

  /// An error of reading data, without its excerpt and without the names of fields that `policy` hides.
  package func concealed(by policy: Policy?) -> QueryError {
    guard let policy, policy.hidesData, code == .invalidData else { return self }
    func blanking(_ text: String) -> String {
      let parts = text.split(separator: "'", omittingEmptySubsequences: false)
      guard policy.hidesFields, parts.count > 2 else { return text }
      // An apostrophe inside a name leaves no way to tell the names from the rest.
      guard !parts.count.isMultiple(of: 2) else { return parts[0] + "'…'" + parts[parts.count - 1] }
      return parts.enumerated().map { index, part in
        index.isMultiple(of: 2) || policy.allows(name: String(part)) ? part : "…"
      }.joined(separator: "'")
    }
    var error = self
    (error.message, error.hint, error.source, error.span) = (blanking(message), hint.map(blanking), nil, nil)
    if let discreetMessage {
      (error.message, error.hint) = (
        discreetMessage,
        "read it without a policy to see how" + (remedies.isEmpty ? "" : "; or go on without it")
      )
    }
    error.remedies = remedies.map { if case .records = $0 { .records(nil) } else { $0 } }
    return error
  }
}

extension QueryWarning {
  /// What a client under `policy` may see of a warning of reading. Most tell of every record, hidden or not.
  package func concealed(by policy: Policy?) -> QueryWarning? {
    policy?.hidesData == true ? discreetMessage.map { QueryWarning(code, $0) } : self
  }
}

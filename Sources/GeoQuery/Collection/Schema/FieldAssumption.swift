/// What a file's reader decided about a field, where the file does not say. A query that rests on it is checked.
package struct FieldAssumption: Equatable, Sendable {
  /// How much a query rests on a field.
  package enum Reliance: Comparable, Sendable {
    case returned, tested, sorted, required
  }

  package struct Doubt: Equatable, Sendable {
    var error: QueryError
    let code: QueryWarning.Code
    let least: Reliance

    /// Below the reliance `least`, it is a warning with `code`.
    package init(_ error: QueryError, failingFrom least: Reliance, otherwise code: QueryWarning.Code) {
      (self.error, self.least, self.code) = (error, least, code)
    }

    package var warning: QueryWarning { QueryWarning(code, error) }
  }

  package struct ChosenType: Equatable, Sendable {
    let kind: PackedValue.Kind
    /// Whether some cells are words, which stay text.
    let hasWords: Bool
    /// It says what the column was read as, and how to change that.
    let error: QueryError

    /// A type that the user gave is checked only against a policy.
    let isGiven: Bool

    package init(_ kind: PackedValue.Kind, hasWords: Bool, isGiven: Bool = false, error: QueryError) {
      (self.kind, self.hasWords, self.isGiven, self.error) = (kind, hasWords, isGiven, error)
    }
  }

  package var type: ChosenType?
  package var doubt: Doubt?

  package init(type: ChosenType? = nil, doubt: Doubt? = nil) { (self.type, self.doubt) = (type, doubt) }
}

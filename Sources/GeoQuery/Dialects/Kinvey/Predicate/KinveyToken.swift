/// One word or symbol of a predicate.
struct KinveyToken {
  enum Kind: Equatable {
    /// `name`, or `#size`.
    case key
    /// A reserved word. `&&`, `||` and `!` are the words that they stand for.
    case keyword(KinveyKeyword)
    /// A function's name with colons, such as `abs:`.
    case selector
    /// `$MIN`.
    case variable
    /// `@count`.
    case aggregate
    case specifier(KinveySpecifier)
    case string, number
    case comparison(Comparison)
    case minus
    /// `+`, `*`, `/` or `**`.
    case arithmetic
    case openParenthesis, closeParenthesis, openBrace, closeBrace, openBracket, closeBracket
    case comma, dot, end
  }

  var kind: Kind
  /// UTF-8 offsets into the predicate.
  var span: Range<Int>
}

/// What a `%` takes from the arguments.
enum KinveySpecifier {
  /// `%@`, `%K`, `%d` and `%f`, with their kin.
  case value, key, integer, number
}

/// The reserved words, which ignore case.
enum KinveyKeyword {
  case and, or, not, truePredicate, falsePredicate
  case any, all, noElement
  case isIn, between, contains, beginsWith, endsWith, like, matches
  case subquery, selfObject, first, last, size
  case yes, no, null
  case anyKey, cast, typeIdentifierOperator
  /// Reserved, but no part of the grammar.
  case unused

  init?(_ word: Bytes) {
    guard word.count <= 15 else { return nil }
    let keyword = withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 16) { capitals in
      for index in word.indices {
        capitals[index] = word[index] >= UInt8(ascii: "a") ? word[index] &- 32 : word[index]
      }
      return Self(capitals: Bytes(rebasing: capitals[..<word.count]))
    }
    guard let keyword else { return nil }
    self = keyword
  }

  private init?(capitals: Bytes) {
    switch capitals {
    case "AND": self = .and
    case "OR": self = .or
    case "NOT": self = .not
    case "TRUEPREDICATE": self = .truePredicate
    case "FALSEPREDICATE": self = .falsePredicate
    case "ANY", "SOME": self = .any
    case "ALL": self = .all
    case "NONE": self = .noElement
    case "IN": self = .isIn
    case "BETWEEN": self = .between
    case "CONTAINS": self = .contains
    case "BEGINSWITH": self = .beginsWith
    case "ENDSWITH": self = .endsWith
    case "LIKE": self = .like
    case "MATCHES": self = .matches
    case "SUBQUERY": self = .subquery
    case "SELF": self = .selfObject
    case "FIRST": self = .first
    case "LAST": self = .last
    case "SIZE": self = .size
    case "TRUE", "YES": self = .yes
    case "FALSE", "NO": self = .no
    case "NULL", "NIL": self = .null
    case "ANYKEY": self = .anyKey
    case "CAST": self = .cast
    case "UTI-CONFORMS-TO", "UTI-EQUALS": self = .typeIdentifierOperator
    case "CASEINSENSITIVE", "CI": self = .unused
    default: return nil
    }
  }
}

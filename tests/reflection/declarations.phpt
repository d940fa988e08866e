--TEST--
Doc comments, lines, defaults and attributes, as Reflection shows them
--FILE--
<?php
function attempt(callable $action): void
{
    try {
        echo json_encode($action()), "\n";
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}

enum Suit: string
{
    /** Red. */
    case Hearts = 'h' /** Goes to the next. */;
    case Spades = 's';
}

/** The class. */
#[Note(Suit::Hearts, [LIMIT => 1], size: LIMIT + 1, maker: new stdClass(), function: \strlen(...))]
final
class
Deck
{
    const int /** After the type. */ SIZE = 52, JOKERS = 2;

    /** The first only. */
    public $top = Suit::Hearts, $rest = [1, LIMIT];

    /** Before the attribute. */
    #[Note(/** The closure's. */ static function () {})]
    public
    function
    deal(/** The parameter's. */ int $count = self::SIZE, Suit $suit = \Suit::Spades, &...$hands): ?static
    {
        return fn () => null;
    }
}
const LIMIT = 3;

$class = new ReflectionClass(Deck::class);
echo $class, $class->getAttributes()[0];
new Deck();
echo $class->getProperty('rest');
attempt(fn () => array_map(fn ($case) => $case->getDocComment(), new ReflectionEnum(Suit::class)->getCases()));
attempt(fn () => new ReflectionFunction($class->getMethod('deal')->getAttributes()[0]->getArguments()[0])->getDocComment());
/** Before the statement. */
$closure = function () use ($class) { static $calls = 0; };
attempt(fn () => [new ReflectionFunction($closure)->getDocComment(), new ReflectionFunction($closure)->getStaticVariables()]);
attempt(fn () => array_column(new ReflectionClass(ErrorException::class)->getProperties(), 'name'));
attempt(fn () => get_class_methods(Exception::class));
--EXPECTF--
/** The class. */
Class [ <user> final class Deck ] {
  @@ %s 21-37

  - Constants [2] {
    /** After the type. */
    Constant [ public int SIZE ] { 52 }
    Constant [ public int JOKERS ] { 2 }
  }

  - Static properties [0] {
  }

  - Static methods [0] {
  }

  - Properties [2] {
    /** The first only. */
    Property [ public $top = Suit::Hearts ]
    Property [ public $rest = [1, LIMIT] ]
  }

  - Methods [1] {
    /** Before the attribute. */
    Method [ <user> public method deal ] {
      @@ %s 32 - 36

      - Parameters [3] {
        Parameter #0 [ <optional> int $count = self::SIZE ]
        Parameter #1 [ <optional> Suit $suit = \Suit::Spades ]
        Parameter #2 [ <optional> &...$hands ]
      }
      - Return [ ?static ]
    }
  }
}
Attribute [ Note ] {
  - Arguments [5] {
    Argument #0 [ Suit::Hearts ]
    Argument #1 [ [LIMIT => 1] ]
    Argument #2 [ size = LIMIT + 1 ]
    Argument #3 [ maker = new \stdClass() ]
    Argument #4 [ function = \strlen(...) ]
  }
}
Property [ public $rest = [1, 3] ]
["\/** Red. *\/","\/** Goes to the next. *\/"]
"\/** The closure's. *\/"
["\/** Before the statement. *\/",{"class":{"name":"Deck"},"calls":0}]
["message","code","file","line","severity"]
["__construct","__wakeup","getMessage","getCode","getFile","getLine","getTrace","getPrevious","getTraceAsString","__toString"]

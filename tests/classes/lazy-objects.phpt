--TEST--
What initialises a lazy object, and what a failure leaves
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

class Entity
{
    public $id = 1;
    public int $size = 2;
}
$class = new ReflectionClass(Entity::class);
$uses = [
    'read' => fn ($entity) => $entity->id,
    'cast' => fn ($entity) => (array) $entity,
    'clone' => fn ($entity) => clone $entity,
    'compare' => fn ($entity) => $entity == new Entity(),
    'properties' => fn ($entity) => new ReflectionObject($entity)->getProperties(),
    'description' => fn ($entity) => (string) new ReflectionObject($entity),
    'pointer' => fn ($entity) => @current($entity),
];
foreach ($uses as $name => $use) {
    $entities = [$class->newLazyGhost(fn () => null), $class->newLazyProxy(fn () => new Entity())];
    array_map($use, $entities);
    attempt(fn () => [$name, ...array_map($class->isUninitializedLazyObject(...), $entities)]);
}

$ghost = $class->newLazyGhost(function (Entity $entity) {
    $entity->size = 9;
    throw new Exception('no database');
});
$class->getProperty('size')->setRawValueWithoutLazyInitialization($ghost, 5);
$size = &$ghost->size;
attempt(fn () => $ghost->id);
attempt(fn () => [$size, $class->isUninitializedLazyObject($ghost)]);
attempt(function () use (&$size) { $size = 'text'; });

$entity = new Entity();
foreach ($entity as $value) {
    attempt(fn () => $class->resetAsLazyGhost($entity, fn () => null));
}
attempt(fn () => $class->resetAsLazyGhost($entity, fn () => null));

$holder = new stdClass();
$holder->entity = $class->newLazyProxy(fn () => $holder->entity = new Entity());
attempt(fn () => $holder->entity->id);
$holder->entity = $class->newLazyGhost(function () use ($holder) { $holder->entity = null; });
attempt(fn () => $holder->entity->id = 3);

class Magical
{
    public $declared;

    function __isset($name)
    {
        echo "__isset\n";
        return isset($GLOBALS['proxy']->$name);
    }
}
$real = new Magical();
$proxy = new ReflectionClass($real)->newLazyProxy(fn () => $real);
attempt(fn () => isset($proxy->missing));
attempt(fn () => isset($real->missing));
--EXPECT--
["read",false,false]
["cast",true,true]
["clone",false,false]
["compare",false,false]
["properties",false,false]
["description",true,true]
["pointer",false,false]
Exception: no database
[9,true]
TypeError: Cannot assign string to reference held by property Entity::$size of type int
Error: Can not reset an object during property iteration
Error: Can not reset an object during property iteration
null
1
Error: Lazy object was released during initialization
__isset
false
__isset
false

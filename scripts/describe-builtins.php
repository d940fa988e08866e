<?php
// Prints, as JSON, the builtins of the PHP that runs it: by extension and kind, each name with its signature.

function describeParameter(ReflectionParameter $parameter): string
{
    $default = '';
    if ($parameter->isDefaultValueAvailable()) {
        $default = ' = ' . json_encode(@$parameter->getDefaultValue());
    } elseif ($parameter->isOptional() && !$parameter->isVariadic()) {
        $default = ' = ?';
    }
    $marks = ($parameter->isPassedByReference() ? '&' : '') . ($parameter->isVariadic() ? '...' : '');
    return ltrim("{$parameter->getType()} $marks\$$parameter->name$default");
}

function describeFunction(ReflectionFunctionAbstract $function): string
{
    $parameters = implode(', ', array_map(describeParameter(...), $function->getParameters()));
    $returns = $function->hasTentativeReturnType()
        ? "tentative {$function->getTentativeReturnType()}"
        : $function->getReturnType();
    $modifiers = $function instanceof ReflectionMethod ? Reflection::getModifierNames($function->getModifiers()) : [];
    return implode(' ', [...$modifiers, ...($function->isDeprecated() ? ['deprecated'] : []), "($parameters): $returns"]);
}

$builtins = [];
foreach (get_defined_functions()['internal'] as $name) {
    $function = new ReflectionFunction($name);
    $builtins[$function->getExtensionName()]['functions'][$name] = describeFunction($function);
}
foreach ([...get_declared_classes(), ...get_declared_interfaces()] as $name) {
    $class = new ReflectionClass($name);
    $extension = $class->getExtensionName();
    $supertypes = [...class_parents($name), ...$class->getInterfaceNames()];
    sort($supertypes);
    $builtins[$extension]['classes'][$name] = implode(' ', [...Reflection::getModifierNames($class->getModifiers()), ...$supertypes]);
    foreach ($class->getMethods() as $method) {
        if ($method->class === $name) {
            $builtins[$extension]['methods']["$name::$method->name"] = describeFunction($method);
        }
    }
    foreach ($class->getReflectionConstants() as $constant) {
        if ($constant->class === $name) {
            $builtins[$extension]['constants']["$name::$constant->name"] = var_export(@$constant->getValue(), true);
        }
    }
}
foreach (get_defined_constants(true) as $extension => $constants) {
    foreach ($constants as $name => $value) {
        $builtins[$extension]['constants'][$name] = var_export($value, true);
    }
}
echo json_encode($builtins, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);

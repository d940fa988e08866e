<?php

// A page as a small application makes it: routes, a controller, and a template with a layout. As in production, Twig
// keeps its compiled templates on disk.

declare(strict_types=1);

error_reporting(E_ALL & ~E_DEPRECATED);

require '/usr/share/php/FastRoute/autoload.php';
require '/usr/share/php/Twig/autoload.php';

use FastRoute\Dispatcher;
use FastRoute\RouteCollector;
use Twig\Environment;
use Twig\Loader\FilesystemLoader;

final readonly class Product
{
    public function __construct(public int $id, public string $name, public float $price, public int $stock) {}
}

/** @return array<string, mixed> */
function category(string $name, string $page): array
{
    $product = static fn(int $id): Product => new Product($id, "Tea & cake <$id>", $id * 1.37, $id % 4);

    return ['category' => $name, 'page' => (int) $page, 'products' => array_map($product, range(1, 20))];
}

$dispatcher = FastRoute\simpleDispatcher(static function (RouteCollector $routes): void {
    foreach (['users', 'orders', 'products'] as $resource) {
        $routes->get("/$resource", 'list');
        $routes->addRoute(['GET', 'PUT', 'DELETE'], "/$resource/{id:\\d+}", 'item');
    }
    $routes->get('/categories/{name}/{page:\d+}', 'category');
});
$route = $dispatcher->dispatch($_SERVER['REQUEST_METHOD'], parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH));
if ($route[0] !== Dispatcher::FOUND || $route[1] !== 'category') {
    http_response_code(404);
    exit;
}

$twig = new Environment(new FilesystemLoader(__DIR__ . '/templates'), ['cache' => getenv('TWIG_CACHE')]);
echo $twig->render('category.html.twig', category(...$route[2]) + ['query' => $_GET['q'] ?? '']);

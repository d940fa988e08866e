<?php

declare(strict_types=1);

namespace Notes;

/** The routes. */
final readonly class Application
{
    private ?string $user;

    public function __construct(private Store $store)
    {
        $this->user = $_SESSION['user'] ?? null;
        $_SESSION['token'] ??= bin2hex(random_bytes(16));
    }

    public function handle(string $method, string $path): void
    {
        $route = ($method === 'HEAD' ? 'GET' : $method) . " $path";
        match (true) {
            // The token shows that a form came from this site.
            $method === 'POST' && !hash_equals($_SESSION['token'], self::field('token'))
                => $this->render(403, 'error', ['problem' => 'The form has expired.']),
            $route === 'POST /login' => $this->logIn(trim(self::field('name')), self::field('password')),
            $this->user === null => $this->render($route === 'GET /' ? 200 : 403, 'login'),
            $route === 'GET /' => $this->render(200, 'notes', ['notes' => $this->store->notes($this->user)]),
            $route === 'POST /notes' => $this->addNote(trim(self::field('text')), $_FILES['file'] ?? []),
            $route === 'POST /logout' => self::switchTo(null),
            preg_match('~^GET /notes/(\d+)/file$~', $route, $match) === 1 => $this->download($match[1]),
            default => $this->render(404, 'error', ['problem' => 'There is no such page.']),
        };
    }

    private static function field(string $name): string
    {
        return is_string($_POST[$name] ?? null) ? $_POST[$name] : '';
    }

    private static function switchTo(?string $user): void
    {
        session_regenerate_id(true);
        $_SESSION = ['user' => $user];
        header('Location: /', true, 303);
    }

    private function logIn(string $name, string $password): void
    {
        if ($name !== '' && $password !== '' && !str_contains($password, "\0") && $this->store->logIn($name, $password)) {
            self::switchTo($name);
        } else {
            $this->render(403, 'login', ['problem' => 'That name and password do not match.']);
        }
    }

    /** @param array<string, mixed> $file */
    private function addNote(string $text, array $file): void
    {
        $error = $file['error'] ?? UPLOAD_ERR_NO_FILE;
        if ($text === '' || !in_array($error, [UPLOAD_ERR_OK, UPLOAD_ERR_NO_FILE], true)) {
            $this->render(400, 'error', ['problem' => 'A note needs some text, and may have one file of up to 2 MB.']);

            return;
        }
        $attachment = $error === UPLOAD_ERR_OK ? [$file['name'], file_get_contents($file['tmp_name'])] : [null, null];
        $this->store->add($this->user, $text, ...$attachment);
        header('Location: /', true, 303);
    }

    private function download(string $id): void
    {
        $attachment = $this->store->attachment($this->user, $id);
        if ($attachment === null) {
            $this->render(404, 'error', ['problem' => 'There is no such file.']);

            return;
        }
        header('Content-Type: application/octet-stream');
        header("Content-Disposition: attachment; filename*=UTF-8''" . rawurlencode($attachment['file_name']));
        echo $attachment['file'];
    }

    /** @param array<string, mixed> $values */
    private function render(int $status, string $template, array $values = []): void
    {
        http_response_code($status);
        extract($values + ['user' => $this->user, 'token' => $_SESSION['token'], 'problem' => null]);
        require __DIR__ . '/../templates/layout.php';
    }
}

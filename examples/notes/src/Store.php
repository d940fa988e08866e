<?php

declare(strict_types=1);

namespace Notes;

use PDO;

/** The accounts and their notes, in SQLite. */
final readonly class Store
{
    private function __construct(private PDO $database) {}

    public static function open(string $folder): self
    {
        // Another request may be creating it too.
        is_dir($folder) || @mkdir($folder);
        $database = new PDO("sqlite:$folder/notes.db");
        $database->exec(<<<SQL
            CREATE TABLE IF NOT EXISTS users (name TEXT PRIMARY KEY, password TEXT NOT NULL);
            CREATE TABLE IF NOT EXISTS notes (
                id INTEGER PRIMARY KEY, user TEXT NOT NULL, text TEXT NOT NULL, file_name TEXT, file BLOB
            );
            SQL);

        return new self($database);
    }

    /** A name that is new gets an account. */
    public function logIn(string $name, string $password): bool
    {
        $known = $this->query('SELECT password FROM users WHERE name = ?', $name);
        if ($known !== []) {
            return password_verify($password, $known[0]['password']);
        }
        $hash = password_hash($password, PASSWORD_DEFAULT);

        return $this->query('INSERT OR IGNORE INTO users VALUES (?, ?) RETURNING name', $name, $hash) !== [];
    }

    /** @return list<array{id: int, text: string, file_name: ?string}> */
    public function notes(string $user): array
    {
        return $this->query('SELECT id, text, file_name FROM notes WHERE user = ? ORDER BY id DESC', $user);
    }

    public function add(string $user, string $text, ?string $fileName, ?string $file): void
    {
        $sql = 'INSERT INTO notes (user, text, file_name, file) VALUES (?, ?, ?, CAST(? AS BLOB))';
        $this->query($sql, $user, $text, $fileName, $file);
    }

    /** @return ?array{file_name: string, file: string} */
    public function attachment(string $user, string $id): ?array
    {
        $sql = 'SELECT file_name, file FROM notes WHERE user = ? AND id = ? AND file IS NOT NULL';

        return $this->query($sql, $user, $id)[0] ?? null;
    }

    /** @return list<array<string, mixed>> */
    private function query(string $sql, ?string ...$values): array
    {
        $statement = $this->database->prepare($sql);
        $statement->execute($values);

        return $statement->fetchAll(PDO::FETCH_ASSOC);
    }
}

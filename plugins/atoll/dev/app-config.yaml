app:
  title: Atoll with sample data
  baseUrl: http://localhost:3000
  extensions:
    - sign-in-page:app: false
    - app/routes:
        config: { redirects: [{ from: /, to: /atoll }] }
# Nothing listens there. The sample hub answers in the browser.
backend:
  baseUrl: http://localhost:3001

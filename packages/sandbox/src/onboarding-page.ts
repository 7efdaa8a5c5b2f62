/** Stands in for Stripe's hosted onboarding. Both values are IDs, which have no character that HTML reads. */
export const onboardingPage = (accountId: string, visit: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Set up payouts · Sandbox</title>
<link rel="icon" href="data:,">
<style>
  body { font: 1rem/1.5 system-ui, sans-serif; max-width: 26rem; margin: 2rem auto; padding: 0 1rem; }
  code { overflow-wrap: anywhere; }
  form { display: grid; gap: 0.75rem; }
  button { font: inherit; padding: 0.75rem; }
</style>
<main>
  <h1>Set up payouts</h1>
  <p>This is the sandbox. Here Stripe would ask who you are, and for your bank account.</p>
  <p>Account <code>${accountId}</code></p>
  <form method="post">
    <input type="hidden" name="visit" value="${visit}">
    <button name="stage" value="verified">Finish</button>
    <button name="stage" value="in_review">Finish, and wait for a review</button>
    <button>Save for later</button>
  </form>
</main>
</html>
`;

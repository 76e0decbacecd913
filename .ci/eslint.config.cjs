// The type checker already knows Node's globals.
module.exports = [require('@eslint/js').configs.recommended, { rules: { 'no-undef': 'off' } }];
